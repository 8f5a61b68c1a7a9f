"""A Godot project's scripts, scenes and resources, each parsed once."""
