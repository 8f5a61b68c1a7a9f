"""Plays a parting again, to tell a difference between the builds from noise and from chance."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from playgoblin.night.comparing.builds import Builds
from playgoblin.night.comparing.mismatch import Mismatch, Subject
from playgoblin.night.comparing.pair import opened_pair
from playgoblin.night.comparing.scanning import Parting
from playgoblin.protocol.messages import LinkClosedError

PLAYS_IF_TIED, PLAYS_OTHERWISE = 1, 3
"""How often a parting must come again. A race between threads may well end the same way twice."""
EXTRA_DRAWS = (1, 2, 3)
"""Each gives both builds other random numbers."""
LINGER_FRAMES = 50
"""A click is logged only once the game has had time to answer it."""


class Confirmed(NamedTuple):
    partings: list[Parting]
    noise: set[Subject]
    """The sorts of subject that did not come out the same again."""


def confirm(builds: Builds, partings: Sequence[Parting]) -> Confirmed:
    """Takes partings of one route. Each keeps only the mismatches that come again, value for value."""
    noise: set[Subject] = set()
    kept, plays = list(partings), 0
    while due := [parting for parting in kept if plays < _plays_for(parting)]:
        readings, folder = _play_again(builds, due)
        for parting in due:
            again = {mismatch.outcome for mismatch in readings.get(parting.frame, ())}
            noise |= {
                one.mismatch.subject.sort for one in parting.blames if one.mismatch.outcome not in again
            }
            parting.blames = [one for one in parting.blames if one.mismatch.outcome in again]
            parting.folder = folder
        kept, plays = [parting for parting in kept if parting.blames], plays + 1
    return Confirmed(kept, noise)


def beyond_chance(builds: Builds, parting: Parting) -> Parting | None:
    """Drops the mismatches that other random numbers would explain, where the builds drew unequally many."""
    if parting.other_draws_from is None:
        return parting
    blames, first = parting.blames, [one.mismatch for one in parting.blames]
    for extra_draws in EXTRA_DRAWS:
        readings, _ = _play_again(builds, [parting], extra_draws)
        shifted = {mismatch.subject: mismatch for mismatch in readings.get(parting.frame, ())}
        blames = [
            one
            for one in blames
            if _outlasts(one.mismatch, shifted.get(one.mismatch.subject))
            or (_is_a_surplus(one.mismatch, first) and _is_a_surplus(one.mismatch, shifted.values()))
        ]
        if not blames:
            return None
    return replace(parting, blames=blames)


def _outlasts(mismatch: Mismatch, shifted: Mismatch | None) -> bool:
    """With other random numbers, the builds must differ still, and one of them must do as it did."""
    return shifted is not None and (shifted.old == mismatch.old or shifted.new == mismatch.new)


def _is_a_surplus(mismatch: Mismatch, reading: Iterable[Mismatch]) -> bool:
    """Whether the same build has more sounds, or more things, in all. Chance may still choose which."""
    alike = (one for one in reading if one.subject.kind == mismatch.subject.kind)
    return _surplus(mismatch) * sum(map(_surplus, alike)) > 0


def _surplus(mismatch: Mismatch) -> int:
    is_a_count = mismatch.subject.kind == "presence" or mismatch.subject.aspect == "plays"
    old, new = mismatch.old, mismatch.new
    return new - old if is_a_count and isinstance(old, int) and isinstance(new, int) else 0


def _plays_for(parting: Parting) -> int:
    return PLAYS_IF_TIED if parting.blames[0].is_tied else PLAYS_OTHERWISE


def _play_again(
    builds: Builds, partings: Sequence[Parting], extra_draws: int = 0
) -> tuple[dict[int, list[Mismatch]], Path]:
    """Gives the mismatches at each parting's frame, and the new build's run."""
    readings: dict[int, list[Mismatch]] = {}
    shift = {"extra-draws": extra_draws, "extra-draws-from": partings[0].other_draws_from}
    with opened_pair(builds, partings[0].route, flags=shift if extra_draws else None) as pair:
        for frame in _frames_of(partings):
            if not pair.has_ended:
                readings[frame] = pair.read_at(frame)
        with suppress(LinkClosedError):
            pair.new.play_to(partings[-1].frame + LINGER_FRAMES)
    return readings, pair.new.plan.folder


def _frames_of(partings: Iterable[Parting]) -> list[int]:
    return sorted({frame for parting in partings for frame in (parting.last_frame, parting.frame) if frame})
