"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

DEFAULT_OUT = Path("playgoblin-report")


class SeverityChoice(StrEnum):
    critical = "critical"
    high = "high"
    medium = "medium"
    low = "low"


GAME_HELP = "A Godot project or export, a Unity or Unreal build, a .uproject, or a web game's folder or URL."
Game = Annotated[str, Argument(help=GAME_HELP, show_default=False)]
Out = Annotated[Path, Option(metavar="DIR", help="The folder for the report.")]
ConfigFile = Annotated[
    Path | None, Option("--config", metavar="FILE", help="Settings. Default: playgoblin.toml.")
]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
FailOn = Annotated[
    SeverityChoice | None, Option(help="Exit with 1 on a confirmed finding this severe or worse.")
]
Godot = Annotated[
    str | None,
    Option("--godot", metavar="PROGRAM", help="Godot itself. Default: $GODOT, or one that is installed."),
]
Export = Annotated[
    str | None, Option(metavar="PRESET", help="Godot: export the project with this preset, and play that.")
]
Headless = Annotated[bool, Option("--headless", help="Use no display: no pictures, and no mouse look.")]
Jobs = Annotated[int | None, Option(min=1, metavar="J", help="Games at once. Default: one a core.")]
Since = Annotated[Path | None, Option(metavar="DIR", help="The previous report: what is new, known or back?")]
OnlyNew = Annotated[bool, Option("--only-new", help="Limit --fail-on to what is new, or back after a fix.")]
ExpectSame = Annotated[
    bool,
    Option("--expect-same", help="Exit with 1 on any difference, and with 3 if changed lines never ran."),
]
ProofMinutes = Annotated[
    float | None,
    Option(min=0, max=1e6, metavar="M", help="Real minutes for replaying findings. 0 skips that."),
]
Process = Annotated[str | None, Option(metavar="NAME", help="The game, in a capture of several processes.")]
Summary = Annotated[
    str | None,
    Option(
        metavar="COMMAND", help="Pipe findings.json to this program, and show its paragraph as generated."
    ),
]
Approve = Annotated[
    bool, Option("--approve", help="Keep these pictures of the named screens as the right ones.")
]
