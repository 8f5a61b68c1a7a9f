"""Which of the engine's calls the writer answers in a project's copy, and with which of its scripts."""

from playgoblin.engines.godot.writer import IN_THE_COPY
from playgoblin.project.godot.rerouting import StandIns


def _script(name: str) -> str:
    return f'preload("res://{IN_THE_COPY}stand_ins/{name}.gd")'


def _same_names(owner: str, script: str, names: str) -> dict[str, str]:
    return {f"{owner}.{name}": f"{_script(script)}.{name}" for name in names.split()}


_MEMBERS = {
    **_same_names("Time", "clock", "get_ticks_msec get_ticks_usec"),
    **_same_names("Engine", "clock", "get_frames_per_second get_frames_drawn"),
    **_same_names("Performance", "clock", "get_monitor"),
    **_same_names(
        "Time",
        "calendar",
        "get_unix_time_from_system get_time_zone_from_system get_datetime_dict_from_system "
        "get_date_dict_from_system get_time_dict_from_system get_datetime_string_from_system "
        "get_date_string_from_system get_time_string_from_system",
    ),
    **_same_names("FileAccess", "file_times", "open get_modified_time"),
    **_same_names("OS", "waits", "delay_msec delay_usec"),
    **_same_names(
        "WorkerThreadPool",
        "threads",
        "add_task add_group_task wait_for_task_completion wait_for_group_task_completion",
    ),
    "Thread.new": f"{_script('threads')}.new_thread",
    **_same_names("ResourceLoader", "loads", "load_threaded_request"),
    **_same_names("ResourceLoader", "letter_case", "exists"),
    "RandomNumberGenerator.new": f"{_script('chance')}.new_generator",
    **_same_names(
        "AudioServer",
        "sounds",
        "get_time_since_last_mix get_time_to_next_mix get_playback_speed_scale set_playback_speed_scale",
    ),
    "AudioServer.playback_speed_scale": f"{_script('sounds')}.mixer().playback_speed_scale",
    **_same_names("OS", "box", "shell_open has_feature get_system_dir"),
    **_same_names("Engine", "box", "set_print_error_messages"),
    "Engine.print_error_messages": f"{_script('box')}.engine().print_error_messages",
    **_same_names("OS", "dialogs", "alert"),
    **_same_names(
        "DisplayServer",
        "dialogs",
        "dialog_show dialog_input_text file_dialog_show file_dialog_with_options_show",
    ),
    **_same_names(
        "DisplayServer",
        "display",
        "screen_get_refresh_rate get_screen_count screen_get_size screen_get_usable_rect "
        "get_display_safe_area window_get_size window_get_mode window_set_mode "
        "clipboard_get clipboard_set clipboard_has",
    ),
}

_ADDRESS, _MESH = f"{_script('box')}.address", f"{_script('loads')}.baked"
_OPENED, _ASKED_FOR = (f"{_script('letter_case')}.{name}" for name in ("opened", "asked_for"))

_FIRST_ARGUMENTS = {
    **dict.fromkeys(
        [
            ".connect_to_url",
            ".connect_to_host",
            ".set_dest_address",
            ".create_client",
            ".resolve_hostname",
            ".resolve_hostname_addresses",
            ".resolve_hostname_queue_item",
            ".set_http_proxy",
            ".set_https_proxy",
        ],
        _ADDRESS,
    ),
    ".bake_from_source_geometry_data_async": _MESH,
    **dict.fromkeys(
        [
            "load",
            "ResourceLoader.load",
            "FileAccess.get_file_as_string",
            "FileAccess.get_file_as_bytes",
            "DirAccess.open",
            "DirAccess.get_files_at",
            "DirAccess.get_directories_at",
            "ResourceLoader.list_directory",
            "Image.load_from_file",
        ],
        _OPENED,
    ),
    **dict.fromkeys(["FileAccess.file_exists", "DirAccess.dir_exists_absolute"], _ASKED_FOR),
}

STAND_INS = StandIns(
    members=_MEMBERS,
    functions={"seed": f"{_script('chance')}.set_seed", "randomize": f"{_script('chance')}.randomize_all"},
    results={"get_stack": f"filter({_script('traces')}.is_games_frame)"},
    kept_off=("use_native_dialog", "force_native"),
    methods={
        "randomize": f"set_seed({_script('chance')}.fresh_seed())",
        "get_connections": f"get_connections().filter({_script('traces')}.is_games_connection)",
        "has_connections": f"get_connections().any({_script('traces')}.is_games_connection)",
    },
    first_arguments=_FIRST_ARGUMENTS,
    first_arguments_of_methods={"load": _OPENED},
    wait=f"{_script('waits')}.wait",
)
