"""Plays a parting again and then lets go, to see whether its effect is only late, and to try its rules."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from playgoblin.analysis.derived.rules.judging import rulings
from playgoblin.night.comparing.builds import Builds
from playgoblin.night.comparing.mismatch import Mismatch
from playgoblin.night.comparing.pair import Pair, opened_pair
from playgoblin.night.comparing.rule_drafts import Draft
from playgoblin.night.comparing.scanning import LEAST_GAP_FRAMES, SHOWS_WITHIN_FRAMES, Parting
from playgoblin.night.comparing.view import View
from playgoblin.protocol.events import Input, Trigger
from playgoblin.protocol.messages import Fact, LinkClosedError
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.protocol.tape import Cue

MOST_CALLS = 30
"""A function that runs more often, as at every frame, is no trigger for a rule."""


class Followed(NamedTuple):
    lag_s: float = 0
    """How much later the new build does what the old one did. Negative if it does that sooner."""
    rules: Draft | None = None
    """Each holds on its own build, and the old one breaks on the new."""


def follow(builds: Builds, parting: Parting, drafts: Sequence[Draft]) -> Followed:
    """Raises GoblinError if a build cannot be played."""
    if not (drafts or _may_be_late(parting.mismatch)):
        return Followed()
    moment, tape = parting.frame, parting.route.tape.until(parting.frame)
    route = parting.route.with_tape(replace(tape, cues=tape.cues | {moment: Cue(Input(moment))}))
    with opened_pair(builds, route, rules=[rule for draft in drafts for rule in draft]) as pair:
        lag_frames = _lag(pair, parting) if _may_be_late(parting.mismatch) else 0
        if drafts and not pair.has_ended:
            with suppress(LinkClosedError):
                pair.both(lambda side: side.play_to(moment + SHOWS_WITHIN_FRAMES))
    old, new = read_run(pair.old.plan.folder), read_run(pair.new.plan.folder)
    return Followed(lag_frames / TAPE_FPS, next((one for one in drafts if _tells_apart(one, old, new)), None))


def _may_be_late(mismatch: Mismatch) -> bool:
    """Whether one build has done something, and the other nothing yet."""
    if mismatch.is_initial or mismatch.before is None or mismatch.subject.kind in ("position", "ending"):
        return False
    return mismatch.before in (mismatch.old, mismatch.new)


def _lag(pair: Pair, parting: Parting) -> int:
    mismatch, moment = parting.mismatch, parting.frame
    is_new_late = mismatch.new == mismatch.before
    early, late = (pair.old.view, pair.new.view) if is_new_late else (pair.new.view, pair.old.view)
    awaited = mismatch.old if is_new_late else mismatch.new
    pair.read_at(moment)
    if _reading(late, mismatch) == awaited and mismatch.subject.kind != "sound":
        return 0  # Its copies cannot be told apart.
    last = mismatch.before if mismatch.subject.kind == "sound" else _reading(early, mismatch)
    for frame in range(moment + LEAST_GAP_FRAMES, moment + SHOWS_WITHIN_FRAMES + 1, LEAST_GAP_FRAMES):
        pair.read_at(frame)
        if pair.has_ended:
            break
        if (now := _reading(late, mismatch)) != mismatch.before:
            # What has moved both builds at once is something else.
            is_the_same = now == awaited and _reading(early, mismatch) == last
            return (frame - moment if is_new_late else moment - frame) if is_the_same else 0
        last = _reading(early, mismatch)
    return 0


def _reading(view: View, mismatch: Mismatch) -> Fact:
    """What one build has for the mismatch's subject now."""
    kind, owner, aspect = mismatch.subject
    if kind == "variable":
        return view.values.held.get(owner, {}).get(aspect)
    if kind == "scene":
        return view.state.paused if aspect else view.state.scene
    if kind == "sound":
        return sum(sound.file == owner for sound in view.sounds)
    numbers = [number for number, thing in view.things.items() if thing.path == owner]
    if kind == "presence":
        return bool(numbers)
    return view.facts[numbers[0]].get(aspect) if numbers else None


def _tells_apart(draft: Draft, old: Run, new: Run) -> bool:
    if sum(event.detail == draft.old.after for event in new.of(Trigger)) > MOST_CALLS:
        return False
    on_old, on_new = rulings(draft, old), rulings(draft, new)
    if len(on_old) < len(draft) or len(on_new) < len(draft):
        return False
    own = (on_old[draft.old], on_new[draft.new])
    return all(ruling.held and not ruling.breach for ruling in own) and bool(on_new[draft.old].breach)
