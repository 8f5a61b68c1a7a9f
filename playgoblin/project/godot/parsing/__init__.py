"""From GDScript's text to the model, through tree-sitter."""
