"""What a game's code needs of the launch that plays it. A word in a comment only costs a little."""

from playgoblin.project.godot.model import RESOURCES, GodotProject

_HOLDS_THE_MOUSE = ("MOUSE_MODE_CAPTURED", "MOUSE_MODE_CONFINED", "MouseModeEnum.Ca", "MouseModeEnum.Co")


def captures_mouse(project: GodotProject) -> bool:
    return any(in_code(project, mode) for mode in _HOLDS_THE_MOUSE)


def reads_sound_positions(project: GodotProject) -> bool:
    return in_code(project, "get_playback_position")


def asks_for_the_bot(project: GodotProject) -> bool:
    """Whether it may use the group "playgoblin". Only then does the writer put a node into the tree."""
    return any("playgoblin" in project.texts[name] for name in project.addresses(".gd", ".cs", *RESOURCES))


def in_code(project: GodotProject, word: str) -> bool:
    c_sharp = (project.texts[address] for address in project.addresses(".cs"))
    return any(word in source for source in (*project.script_sources.values(), *c_sharp))
