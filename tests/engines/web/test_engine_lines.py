from playgoblin.engines.web.engine_lines import EngineLines
from playgoblin.protocol.events import Error


def test_an_engines_error_is_one_and_its_warning_is_none():
    lines = [
        "WARNING: Only a warning.",
        "   at: push_warning (core/variant/variant_utility.cpp:1118)",
        "ERROR: No such door.",
        "   at: push_error (core/variant/variant_utility.cpp:1024)",
        "   GDScript backtrace (most recent call first):",
        "       [0] open (res://door.gd:12)",
        "       [1] _ready (res://hall.gd:3)",
        "The game's own",
        "   at: noon",
    ]
    reader, errors = EngineLines(), [Error() for _ in lines]
    assert [text for text, error in zip(lines, errors, strict=True) if reader.take(error, text)] == [
        lines[2],
        *lines[-2:],
    ]
    assert errors[2].file == "res://door.gd"
    assert errors[2].line == 12
    assert errors[2].function == "open"
