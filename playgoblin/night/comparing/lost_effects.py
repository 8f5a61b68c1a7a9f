"""Finds the inputs that changed a variable on the old build, and from the same state change nothing now.

Both builds play a parting's tape twice: with the press before the parting, and without it.
"""

import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace as with_fields

from playgoblin.analysis.checks.lost_behaviour import CHECK, key_of_effect
from playgoblin.analysis.derived.features import button_feature
from playgoblin.analysis.derived.words import click_after, short_name
from playgoblin.analysis.findings.identity import digest
from playgoblin.engines.ending import append_events
from playgoblin.errors import GoblinError, StoppedError
from playgoblin.night.comparing.blame import Blame, Suspects, blame
from playgoblin.night.comparing.builds import Builds
from playgoblin.night.comparing.confirming import beyond_chance, confirm
from playgoblin.night.comparing.contrast import KINDS_OF_FACTS
from playgoblin.night.comparing.edits import Edit
from playgoblin.night.comparing.intent import Control, is_taken_away, sign_of_intent
from playgoblin.night.comparing.mismatch import PLAYER, STATE_KINDS, Mismatch, Subject, unnumbered
from playgoblin.night.comparing.pair import opened_pair
from playgoblin.night.comparing.presses import EFFECT_WITHIN_FRAMES, Press, presses_before, repeated
from playgoblin.night.comparing.route import Route
from playgoblin.night.comparing.scanning import LEAST_GAP_FRAMES, Parting
from playgoblin.night.comparing.shortening import shortened
from playgoblin.night.comparing.view import View
from playgoblin.proof.attempt import REPLAYS
from playgoblin.protocol.differences import DifferenceKind
from playgoblin.protocol.events import LostEffect, Replay
from playgoblin.protocol.files import free_stamp
from playgoblin.protocol.messages import Fact, LinkClosedError
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.protocol.secrets import Scrubber
from playgoblin.variables.names import joined, root_of

MAX_PRESSES_OF_A_PARTING, MAX_PRESSES = 2, 8
"""Each costs four launches."""

Snapshot = dict[tuple[DifferenceKind, str], Mapping[str, Fact]]
"""All but the sounds, by the kind and the owner of a `Subject`."""


class _Loss(NamedTuple):
    key: str
    facts: LostEffect
    folder: Path
    """The new build's run with the press."""


@dataclass
class _Twin:
    """What both builds do without the press."""

    old: Control
    new: Control
    earlier: list[Mismatch]
    """What differed before the press."""
    differing: set[Subject] = field(default_factory=set)
    """The sorts of subject that differ at any time."""
    snapshots: dict[int, Snapshot] = field(default_factory=dict)
    """Of the new build, by frame."""


class LostEffects:
    def __init__(self, builds: Builds, noise: Collection[Subject], is_time_up: Callable[[], bool]) -> None:
        self._builds, self._noise, self._is_time_up = builds, noise, is_time_up
        self._losses: dict[str, _Loss] = {}
        self._presses_left = MAX_PRESSES

    def look_at(self, parting: Parting) -> Parting:
        """Gives the parting back, shortened if it shows a loss."""
        with suppress(GoblinError, StoppedError):
            if not _has_stood_still(parting) or (loss := self._first_loss(parting)) is None:
                return parting
            known = self._losses.get(loss.key)
            if known and (loss.facts.doubt or not known.facts.doubt):
                return parting
            self._losses[loss.key] = loss
            short = shortened(self._builds, parting, self._is_time_up)
            for press in presses_before(short) if short is not parting else ():
                again = self._loss(short, press) if press.input == loss.facts.input else None
                if again and (again.key, again.facts.doubt) == (loss.key, loss.facts.doubt):
                    self._losses[loss.key] = again
            return short
        return parting

    def keep(self, out: Path) -> list[Path]:
        """Says in each loss's run what it shows, and moves it into the report's folder."""
        folders, stamp = list[Path](), free_stamp(out / REPLAYS)
        for number, (key, facts, folder) in enumerate(self._losses.values(), 1):
            label = Replay("way", CHECK.id, facts.scene, digest(f"{CHECK.id}|{key_of_effect(key)}"))
            append_events(folder, [(key, facts), (label.fingerprint, label)])
            (out / REPLAYS).mkdir(parents=True, exist_ok=True)
            folders.append(Path(shutil.move(folder, out / REPLAYS / f"{stamp}-lost{number}")))
        return folders

    def _first_loss(self, parting: Parting) -> _Loss | None:
        for press in presses_before(parting)[:MAX_PRESSES_OF_A_PARTING]:
            if self._presses_left and not self._is_time_up():
                self._presses_left -= 1
                if loss := self._loss(parting, press):
                    return loss
        return None

    def _loss(self, parting: Parting, press: Press) -> _Loss | None:
        tape = repeated(parting.route.tape, press, parting.frame)
        route = parting.route.with_tape(tape)
        frames = sorted({*range(press.frame, tape.frames, LEAST_GAP_FRAMES), parting.frame, tape.frames})
        twin = self._twin(route.with_tape(tape.without_input(press.input, press.frame)), press, frames)
        played = twin and self._with_the_press(route, frames, twin, parting)
        if not (twin and played):
            return None
        effect, edits, folder = played
        if (proven := self._proven(effect, parting)) is None:
            return None
        doubt = sign_of_intent(twin.old, twin.new, parting.edit, edits, twin.earlier)
        scrubber = Scrubber(self._builds.new.game.places(), route.start.args)
        facts = with_fields(
            _facts(press, proven, twin, scrubber),
            changed=scrubber.text(_place_of(parting.edit)),
            doubt=scrubber.text(doubt),
        )
        return _Loss(scrubber.text(_key(press, twin, folder)), facts, folder)

    def _twin(self, route: Route, press: Press, frames: list[int]) -> _Twin | None:
        """None where the builds are not in the same place, or the control is no longer there."""
        with suppress(LinkClosedError), opened_pair(self._builds, route) as pair:
            earlier = self._steady(pair.read_at(press.frame)) if press.frame else []
            # By the next frame the pointer has come to where it would have clicked.
            later = self._steady(pair.read_at(press.frame + 1))
            if pair.has_ended or any(mismatch.subject.is_the_course for mismatch in earlier):
                return None
            old, new = pair.both(lambda side: Control.of(side.game, side.plan.game, press.input))
            if is_taken_away(old, new, self._builds.edits):
                return None
            twin = _Twin(old, new, [one for one in earlier if one.subject.kind in (*STATE_KINDS, "presence")])
            twin.differing.update(mismatch.subject.sort for mismatch in (*earlier, *later))
            for frame in frames[1:]:
                twin.differing.update(mismatch.subject.sort for mismatch in pair.read_at(frame))
                if pair.has_ended:
                    return None
                twin.snapshots[frame] = _snapshot(pair.new.view, new)
            return twin
        return None

    def _with_the_press(
        self, route: Route, frames: list[int], twin: _Twin, parting: Parting
    ) -> tuple[Parting, list[Edit], Path] | None:
        """Gives the old build's first effect on variables, the edits that ran by then, and the new one's run.

        The builds agree on those variables without the press, and the new build plays the same with it.
        So it is the press that changes them on the old build.
        """
        effect, ran, last = None, set[Edit](), frames[0]
        suspects = Suspects([], [parting.edit] if parting.edit else [], [], [])
        with opened_pair(self._builds, route) as pair:
            old, new = pair.old.view, pair.new.view
            if last:
                pair.read_at(last)
            other_draws_from = None if old.draws == new.draws else parting.other_draws_from or 0
            for frame in frames[1:]:
                if effect:
                    pair.new.read_at(frame)
                else:
                    mismatches = self._steady(pair.read_at(frame))
                    ran.update(_edits_run(self._builds.edits.listed, old, new))
                    if old.draws != new.draws and other_draws_from is None:
                        other_draws_from = last
                    if own := [one for one in mismatches if _is_by_the_press(one, twin)]:
                        blames = blame(own, suspects)
                        effect = Parting(route, last, frame, blames, parting.scene, other_draws_from)
                if new.has_ended or self._differ(_snapshot(new, twin.new), twin.snapshots[frame]):
                    return None
                if not effect and (old.has_ended or frame >= parting.frame + EFFECT_WITHIN_FRAMES):
                    return None
                last = frame
        edits = [edit for edit in self._builds.edits.listed if edit in ran or edit == parting.edit]
        return (effect, edits, pair.new.plan.folder) if effect else None

    def _proven(self, effect: Parting, parting: Parting) -> Parting | None:
        """Keeps the variables that are neither noise nor chance. The parting's own are known not to be."""
        known = {blamed.mismatch.subject for blamed in parting.blames}
        if blames := _stood_still_first(one for one in effect.blames if one.mismatch.subject in known):
            return replace(effect, blames=blames)
        for again in confirm(self._builds, [effect]).partings:
            if kept := beyond_chance(self._builds, again):
                return replace(kept, blames=_stood_still_first(kept.blames))
        return None

    def _steady(self, mismatches: Iterable[Mismatch]) -> list[Mismatch]:
        return [mismatch for mismatch in mismatches if mismatch.subject.sort not in self._noise]

    def _differ(self, one: Snapshot, other: Snapshot) -> bool:
        return one != other and any(subject.sort not in self._noise for subject in _unequal(one, other))


def _has_stood_still(parting: Parting) -> bool:
    """Whether a variable has changed on the old build alone, without which no press is worth trying."""
    return any(map(_stands_still, [*(blamed.mismatch for blamed in parting.blames), *parting.sequels]))


def _stands_still(mismatch: Mismatch) -> bool:
    return mismatch.subject.kind == "variable" and not mismatch.is_initial and mismatch.new == mismatch.before


def _stood_still_first(blames: Iterable[Blame]) -> list[Blame]:
    return sorted(blames, key=lambda blamed: not _stands_still(blamed.mismatch))


def _is_by_the_press(mismatch: Mismatch, twin: _Twin) -> bool:
    is_variable = mismatch.subject.kind == "variable" and not mismatch.is_initial
    return is_variable and mismatch.subject.sort not in twin.differing


def _edits_run(edits: Iterable[Edit], old: View, new: View) -> Iterator[Edit]:
    return (edit for edit in edits if old.ran & edit.old_blocks or new.ran & edit.new_blocks)


def _snapshot(view: View, control: Control) -> Snapshot:
    """Leaves out the focus and the look of the button itself, which any click changes."""
    state, own = view.state, f"{control.button.path}/" if control.button else None
    snapshot: Snapshot = {("variable", holder): dict(view.values.held[holder]) for holder in view.holders}
    snapshot["scene", ""] = {"": state.scene, "paused": state.paused, "loads": state.loads}
    snapshot["position", PLAYER.owner] = {PLAYER.aspect: state.player.pos if state.player else None}
    for number, thing in view.things.items():
        is_own = own and f"{thing.path}/".startswith(own)
        snapshot["look", f"{thing.path}#{number}"] = {
            name: fact
            for name, fact in view.facts[number].items()
            if name != "focused" and (name == "text" or not is_own)
        }
    return snapshot


def _unequal(one: Snapshot, other: Snapshot) -> Iterator[Subject]:
    for kind, owner in one.keys() | other.keys():
        these, those = one.get((kind, owner)), other.get((kind, owner))
        if these is None or those is None:
            yield Subject("presence", owner)
        elif these != those:
            for name in these.keys() | those.keys():
                if these.get(name) != those.get(name):
                    yield Subject(KINDS_OF_FACTS.get(name, kind) if kind == "look" else kind, owner, name)


def _key(press: Press, twin: _Twin, folder: Path) -> str:
    if (button := twin.new.button) is None:
        return " ".join(twin.old.own_actions) or press.input
    click = click_after(read_run(folder), press.frame / TAPE_FPS)
    return button_feature(click).key if click else unnumbered(button.path)


def _facts(press: Press, effect: Parting, twin: _Twin, scrubber: Scrubber) -> LostEffect:
    mismatch, button = effect.mismatch, twin.new.button
    _, holder, path = mismatch.subject
    held = twin.snapshots[effect.frame]["variable", holder]
    variable, (old, new) = scrubber.variables.shown(
        joined(root_of(holder), path), [mismatch.old, mismatch.new], lambda beside: [held.get(beside)]
    )
    return LostEffect(
        input=press.input,
        frame=press.frame,
        variable=variable,
        effect_frame=effect.frame,
        old=old,
        new=new,
        scene=effect.scene,
        button=scrubber.text(button.label or short_name(button.path)) if button else "",
        actions=[] if button else twin.old.own_actions,
    )


def _place_of(edit: Edit | None) -> str:
    if edit is None:
        return ""
    return f"{edit.file}:{edit.line}" if edit.line else edit.file
