"""What a game's code needs of the launch that plays it. A word in a comment only costs a little."""

from playgoblin.project.godot.model import RESOURCES, GodotProject

_HOLDS_THE_MOUSE = ("MOUSE_MODE_CAPTURED", "MOUSE_MODE_CONFINED", "MouseModeEnum.Ca", "MouseModeEnum.Co")
_WAYS_TO_THE_USERS_FOLDER = ("user://", "get_user_data_dir", "GetUserDataDir")


def captures_mouse(project: GodotProject) -> bool:
    return any(in_code(project, mode) for mode in _HOLDS_THE_MOUSE)


def reads_sound_positions(project: GodotProject) -> bool:
    return in_code(project, "get_playback_position")


def asks_for_the_bot(project: GodotProject) -> bool:
    """Whether it may use the group "playgoblin". Only then does the writer put a node into the tree."""
    return any("playgoblin" in project.texts[name] for name in project.addresses(".gd", ".cs", *RESOURCES))


def has_no_use_for_the_users_folder(project: GodotProject) -> bool:
    """Whether its code is there to be read, and names `user://` nowhere but in comments."""
    naming = (name for name, source in project.script_sources.items() if _names_the_users_folder(source))
    codes = [script.words_between(0, len(script.source)) for script in map(project.script, naming) if script]
    codes += [project.texts[address] for address in project.addresses(".cs")]
    return bool(project.script_sources or codes) and not any(map(_names_the_users_folder, codes))


def _names_the_users_folder(code: str) -> bool:
    return any(words in code for words in _WAYS_TO_THE_USERS_FOLDER)


def may_save_over(project: GodotProject, resource: str) -> bool:
    """Whether a resource of the project may be a save: the game saves some, and nothing embeds this one."""
    holders = (project.texts[holder] for holder in project.addresses(*RESOURCES, ".godot"))
    is_embedded = any(resource.casefold() in text.casefold() for text in holders)
    is_preloaded = in_code(project, f'preload("{resource}")')
    return in_code(project, "ResourceSaver") and not is_embedded and not is_preloaded


def in_code(project: GodotProject, word: str) -> bool:
    c_sharp = (project.texts[address] for address in project.addresses(".cs"))
    return any(word in source for source in (*project.script_sources.values(), *c_sharp))
