"""The game's options, as the player changed them and as they were shown again."""

import re
from pathlib import Path
from typing import NamedTuple

from playgoblin.analysis.derived.features import wording
from playgoblin.analysis.derived.words import short_name, without_instance_ids
from playgoblin.protocol.events import CLICK_S, Click, Event, OptionValue, Text
from playgoblin.protocol.files import SAVE, read_own_json
from playgoblin.protocol.run import Run

LEFT_OPTIONS = ".playgoblin-options.json"
"""In a save that the bot kept: the options that its run had changed, each with its old and new value."""
CAPTION = "\n"
"""In the name of an option, it comes before the caption."""
SETTLE_S = 1.0
ALIKE = 0.03

_OF_SETTINGS = re.compile(
    r"option(?!_?button)|setting|config|prefer|volume|music|sound|audio|sfx|mute|sensitiv", re.I
)
# With no real display these never take effect, so a game that reads them back shows the old value.
_OF_THE_DISPLAY = re.compile(
    r"screen(?!\W?shak)|window|v.?sync|resolution|border|monitor|display|graphics?.?mode|scale", re.I
)
_APPLIES = re.compile(r"\b(apply|save|confirm|accept|ok|aplicar|guardar|appliquer|speichern)\b", re.I)
_UNDOES = re.compile(r"\b(cancel|reset|defaults?|revert|discard|restore|delete|erase)\b", re.I)

LeftOptions = dict[str, tuple[float, float]]


class Stay(NamedTuple):
    """One time that an option was in view."""

    shown: Event[OptionValue]
    first: float
    """Once the game has filled it in."""
    last: float
    changed: Event[OptionValue] | None
    """The player's last change, unless the game then set it itself."""


def is_of_settings(name: str) -> bool:
    return bool(_OF_SETTINGS.search(name))


def stays_of_options(run: Run) -> dict[str, list[Stay]]:
    """Returns the times that each option was in view, by where the option is saved."""
    stays: dict[str, list[Stay]] = {}
    for event in run.of(OptionValue):
        option, near, name = (
            event.data,
            " ".join([*event.data.path.split("/")[-2:], event.detail]),
            _name(event),
        )
        is_a_setting = name in stays or is_of_settings(f"{option.source} {option.path} {event.detail}")
        if not (is_a_setting or _is_behind_a_settings_button(run, event)) or _OF_THE_DISPLAY.search(near):
            continue
        history = stays.setdefault(name, [])
        if option.change == "shown":
            history.append(Stay(event, option.value, option.value, None))
        elif history:
            is_filled_in = option.change == "by_game" and event.t - history[-1].shown.t < SETTLE_S
            first = option.value if is_filled_in else history[-1].first
            history[-1] = Stay(
                history[-1].shown, first, option.value, event if option.change == "by_player" else None
            )
    # Copies that are in view at once cannot be told apart.
    return {
        name: views for name, views in stays.items() if len({stay.shown.t for stay in views}) == len(views)
    }


def _name(event: Event[OptionValue]) -> str:
    """One scene of a slider may be used for many options. Where no node has a name, the caption counts."""
    path, source = event.data.path, event.data.source
    name = "/".join(without_instance_ids(path).split("/")[-3:]) + f"|{source}"
    is_nameless = short_name(path).startswith("@")
    return name + CAPTION + wording(without_instance_ids(event.detail)) if is_nameless else name


def _is_behind_a_settings_button(run: Run, event: Event[OptionValue]) -> bool:
    clicks = run.between(Click, event.t + CLICK_S - SETTLE_S, event.t + CLICK_S)
    return event.data.change == "shown" and any(is_of_settings(click.detail) for click in clicks)


def was_meant_to_last(run: Run, stay: Stay, until: float) -> bool:
    """Whether the player changed the option, applied it where that is needed, and did not take it back."""
    if stay.changed is None:
        return False
    clicks = run.between(Click, stay.changed.t + CLICK_S, until + CLICK_S)
    labels = [f"{click.detail} {short_name(click.data.path)}" for click in clicks]
    screen = stay.shown.data.path.split("/")[:3]
    beside = (text.detail for text in run.of(Text) if text.data.path.split("/")[:3] == screen)
    needs_applying = any(_APPLIES.search(text) and len(text) < 20 for text in beside)
    return not any(map(_UNDOES.search, labels)) and (not needs_applying or any(map(_APPLIES.search, labels)))


def options_left_by(run: Run) -> LeftOptions:
    """Returns the changed options whose screen was left, since many games save only then."""
    left: LeftOptions = {}
    for name, history in stays_of_options(run).items():
        changes = [stay for stay in history if stay.changed]
        last = changes[-1].changed if changes else None
        if (
            last
            and abs(history[0].first - history[-1].last) > 2 * ALIKE
            and was_meant_to_last(run, changes[-1], run.seconds)
        ):
            beside = last.data.path.split("/")[:-1]
            later = run.between(Click, last.t + CLICK_S + SETTLE_S, run.seconds)
            if any(click.data.path.split("/")[: len(beside)] != beside for click in later):
                left[name] = history[0].first, history[-1].last
    return left


def options_in_save(folder: Path) -> LeftOptions:
    return read_own_json(folder / SAVE, LEFT_OPTIONS, LeftOptions) or {}
