"""Clicking a button changes nothing."""

from collections.abc import Iterator
from itertools import groupby

from playgoblin.analysis.checks._shared import in_scene
from playgoblin.analysis.checks.base import Check, Need, ReplayPolicy, Sighting
from playgoblin.analysis.derived.aim import Aim, approach_to
from playgoblin.analysis.derived.features import button_feature
from playgoblin.analysis.derived.words import one_line, plural, short_name
from playgoblin.config import Config
from playgoblin.protocol.events import CLICK_S, Click, DeadButton, Event, Input, SceneChange
from playgoblin.protocol.run import Run

PROOF_CLICKS = 2
SLOW_LOAD_S = 5.0


def find(run: Run, config: Config) -> Iterator[Sighting]:
    judged = {event.data.path for event in run.of(DeadButton)}
    by_button: dict[str, list[Event[Click]]] = {}
    for click in run.of(Click):
        if (
            not click.data.behind_dialog
            and click.data.path not in judged
            and not _is_a_keys_doing(run, click)
        ):
            by_button.setdefault(click.data.path, []).append(click)
    for clicks in by_button.values():
        yield from _judge(run, clicks)
    worked = {click.data.path for click in run.of(Click) if click.data.changes}
    for event in run.of(DeadButton):
        if event.data.path in worked:
            continue
        yield Sighting(
            severity="medium",
            title=_title(event),
            detail=f"Nothing changed after {plural(event.data.clicks, 'click')} on {event.data.path}.",
            events=[event],
            key=f"{event.scene}|{event.data.path or event.detail}",
            proven=event.data.clicks >= PROOF_CLICKS,
            proven_by_repeats=PROOF_CLICKS,
        )


def _judge(run: Run, clicks: list[Event[Click]]) -> Iterator[Sighting]:
    ever_alive = any(click.data.changes for click in clicks)
    streaks = [list(streak) for alive, streak in groupby(clicks, lambda c: bool(c.data.changes)) if not alive]
    # A cover that is gone by the next click was a transition, so only a button's last streak counts.
    if clicks[-1].data.changes or len(streaks[-1]) < PROOF_CLICKS:
        return
    dead = streaks[-1]
    if _led_on(run, dead[-1]):
        return
    cause = _cause(dead[-1].data) if all(_cause(click.data) for click in dead[-PROOF_CLICKS:]) else ""
    if ever_alive and not cause:
        return  # Choosing what is already chosen rightly does nothing.
    # A button that worked since its scene loaded may have begun a load that is still going on.
    loaded = run.visits[run.visit_at(dead[0].t)].t
    just_worked = any(click.data.changes and click.t - CLICK_S > loaded for click in clicks)
    cover = dead[-1].data.taken_by if cause else ""
    doubt = "Its effect may be one that the bot cannot see."
    yield Sighting(
        severity="medium",
        title=_title(dead[0]),
        detail=f"Nothing changed after {plural(len(dead), 'click')} on {dead[0].data.path}. {cause or doubt}",
        events=dead[:3],
        cause=f"cover|{dead[0].scene}|{cover}" if cover else button_feature(dead[0]).key,
        key=dead[0].data.source or f"{dead[0].scene}|{dead[0].data.path}",
        # What changed after an unwired button's click may be its doing, if the game polls it.
        proven=bool(cause) and not just_worked and (not ever_alive or dead[-1].data.wired is not False),
    )


def _is_a_keys_doing(run: Run, click: Event[Click]) -> bool:
    """Whether what changed after a click that could not work came with a press of something else."""
    if not (click.data.changes and _cause(click.data)):
        return False
    inputs = run.between(Input, click.t - CLICK_S, click.t)
    return any(name != "mouse:left" for given in inputs for name in given.data.hold)


def _led_on(run: Run, click: Event[Click]) -> bool:
    """Whether a scene loaded soon after, with nothing else pressed: a slow answer is still one."""
    loads = run.between(SceneChange, click.t, click.t + SLOW_LOAD_S)
    return bool(loads) and not any(given.data.hold for given in run.between(Input, click.t, loads[0].t))


def _cause(click: Click) -> str:
    if click.taken_by:
        return f"The click was taken by {click.taken_by}, which draws nothing."
    if click.paused:
        return "The game is paused, and the button does not run while it is."
    return "Nothing is wired to it." if click.wired is False else ""


def _title(click: Event[Click] | Event[DeadButton]) -> str:
    label = one_line(click.detail or short_name(click.data.path), 60)
    return f"The button “{label}” does nothing {in_scene(click.scene)}"


def _clicked(run: Run) -> bool:
    return bool(run.of(Click)) or run.records(DeadButton)


def _aim(run: Run, sighting: Sighting) -> Aim:
    t, path, end = (
        sighting.events[0].t - CLICK_S,
        sighting.events[0].data.path,
        sighting.events[:PROOF_CLICKS][-1].t,
    )
    approach = approach_to(run, t, run.position_at(t))
    return Aim(
        probe="button", t=t, approach=approach, tape_end=end, sure_until=t, subject=path, is_tested=True
    )


# A button that is wired and within reach again may rightly change nothing, like a tab that is open.
REPLAY = ReplayPolicy(aim=_aim, real_speed=True, linger_s=2, needs_proof_again=True)
CHECK = Check("dead_button", "Dead buttons", find, (Need("a button to click", _clicked),), replay=REPLAY)
