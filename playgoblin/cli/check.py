"""`goblin check`."""

from typing import TYPE_CHECKING

import typer

from playgoblin.caller import NO_EVIDENCE
from playgoblin.cli.options import DEFAULT_OUT, AsJson, ConfigFile, Export, Game, Godot, Headless, Out

if TYPE_CHECKING:
    from playgoblin.night.glance import Glance


def check(
    game: Game,
    out: Out = DEFAULT_OUT,
    export: Export = None,
    headless: Headless = False,
    program: Godot = None,
    config: ConfigFile = None,
    as_json: AsJson = False,
) -> None:
    """Show within a minute which player and controls the pilot finds. Exits with 3 if it cannot play."""
    import msgspec

    from playgoblin.analysis.derived.words import printable
    from playgoblin.engines.targets import open_project
    from playgoblin.night.glance import glance_at
    from playgoblin.report.folder import GLANCE, claimed

    target, settings = open_project(game, program, config, export)
    with claimed(out, [GLANCE]):
        glance = glance_at(target, settings, out, headless=headless)
    if as_json:
        print(msgspec.json.encode(glance).decode())
    else:
        print("\n".join(printable(f"{label:10}{text}") for label, text in _rows(glance) if text))
    raise typer.Exit(NO_EVIDENCE if glance.unplayed else 0)


def _rows(glance: "Glance") -> list[tuple[str, str]]:
    from playgoblin.analysis.derived.words import input_name

    rows = [
        ("Game", f"{glance.game}, on {glance.engine.capitalize()} {glance.engine_version}"),
        ("Clicked", ", ".join(glance.clicked)),
    ]
    rows.append(("Scene", glance.scene))
    if controls := glance.controls:
        moves = ", ".join(f"{action} ({input_name(name)})" for action, name in controls.moves.items())
        jump = f"{input_name(controls.jump)}, {controls.jump_m:.1f} m high"
        if controls.double_jump:
            jump += ", double"
        rows += [
            ("Player", f"{glance.player} ({controls.genre})"),
            ("Moves", moves),
            ("Jumps", jump if controls.jump else "no"),
            ("Looks", "with the mouse" if controls.mouse_look else ""),
        ]
    elif glance.engine == "web":
        advice = "For steering and a map, let window.gameState() return the player."
        rows.append(("Player", f"the page tells of none that answers to keys. {advice}"))
    else:
        advice = "If it has one, set start_scene, start_steps or player under [pilot] in playgoblin.toml."
        rows.append(
            ("Player", f"none answered to the controls in {glance.game_seconds:.0f} game-seconds. {advice}")
        )
    rows.append(("Played", f"no. {glance.unplayed}" if glance.unplayed else "yes"))
    rows += [
        ("Problem" if f.fault == "bot" else "Found", f"{f.title.rstrip('.')}. {f.detail}")
        for f in glance.findings[:10]
    ]
    rows += [("Skipped", f"{check.name}: {check.reason}") for check in glance.skipped]
    return [*rows, ("Picture", glance.picture or "")]
