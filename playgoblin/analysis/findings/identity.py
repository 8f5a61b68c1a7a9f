"""Tells whether two findings, from different nights or builds, are the same fault."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playgoblin.analysis.findings.model import Finding
from playgoblin.analysis.findings.nearby import Nearby, Vicinity
from playgoblin.analysis.findings.nearest_lines import nearest_lines
from playgoblin.protocol.events import Vec

SAME_PLACE_M = 3.0
_FAMILIES = {"stuck": "trapped"}
"""A metre of room more or less turns the one into the other."""


class Identity(NamedTuple):
    type: str
    fingerprint: str
    variant: str
    scene: str
    position: Vec | None
    radius_m: float = 0

    @classmethod
    def of(cls, finding: Finding) -> "Identity":
        return cls(
            finding.type,
            finding.fingerprint,
            finding.variant,
            finding.scene,
            finding.position,
            finding.radius_m,
        )

    @property
    def family(self) -> str:
        return family_of(self.type)

    def is_like(self, other: "Identity", radius_m: float) -> bool:
        if self.fingerprint or other.fingerprint:
            return self.fingerprint == other.fingerprint
        same_kind = (self.family, self.scene) == (other.family, other.scene)
        return same_kind and _is_same_place(_apart(self, other), radius_m, max(self.radius_m, other.radius_m))


def family_of(finding_type: str) -> str:
    return _FAMILIES.get(finding_type, finding_type)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def pair_up(
    groups: Sequence[Sequence[Identity]], earlier: Sequence[Identity], radius_m: float
) -> dict[int, int]:
    """For each group of sightings, the index of the earlier one that it continues. The nearest pairs win."""
    pairs: dict[int, int] = {}
    used: set[int] = set()
    for _, new, old in sorted([*_by_fingerprint(groups, earlier), *_by_place(groups, earlier, radius_m)]):
        if new not in pairs and old not in used:
            pairs[new] = old
            used.add(old)
    return pairs


def _by_fingerprint(
    groups: Sequence[Sequence[Identity]], earlier: Sequence[Identity]
) -> Iterator[tuple[float, int, int]]:
    sides: dict[str, tuple[list[tuple[int, int]], list[tuple[int, int]]]] = {}
    for side, identities in enumerate(([group[0] for group in groups], earlier)):
        for index, identity in enumerate(identities):
            if identity.fingerprint:
                line = (
                    int(identity.variant)
                    if identity.variant.isdecimal() and len(identity.variant) < 10
                    else 0
                )
                sides.setdefault(identity.fingerprint, ([], []))[side].append((line, index))
    for news, olds in sides.values():
        # Lines that have all moved keep their order, however far they went.
        if len(news) == len(olds):
            yield from ((0, new, old) for (_, new), (_, old) in zip(sorted(news), sorted(olds), strict=True))
        elif news and olds:
            yield from ((0, new, old) for new, old in nearest_lines(news, olds))


def _by_place(
    groups: Sequence[Sequence[Identity]], earlier: Sequence[Identity], radius_m: float
) -> Iterator[tuple[float, int, int]]:
    sides: dict[tuple[str, str], tuple[list[tuple[int, Vicinity]], list[tuple[int, Vicinity]]]] = {}
    least_m = max(radius_m, SAME_PLACE_M)
    for side, identities in enumerate((groups, [[old] for old in earlier])):
        for index, group in enumerate(identities):
            for identity in group:
                if identity.position and not identity.fingerprint:
                    place = Vicinity(identity.position, max(least_m, identity.radius_m))
                    sides.setdefault((identity.family, identity.scene), ([], []))[side].append((index, place))
    for news, olds in sides.values():
        if not (news and olds):
            continue
        nearby = Nearby([place for _, place in news], [place for _, place in olds])
        for number, (new, now) in enumerate(news):
            for old, was in map(olds.__getitem__, nearby.of(number)):
                apart = math.dist(now.position, was.position)
                if _is_same_place(apart, least_m, max(now.radius_m, was.radius_m)):
                    yield _apart(groups[new][0], earlier[old]), new, old


def _is_same_place(apart_m: float, radius_m: float, own_radius_m: float) -> bool:
    return apart_m <= radius_m or apart_m <= SAME_PLACE_M or apart_m < own_radius_m


def _apart(one: Identity, other: Identity) -> float:
    return math.dist(one.position, other.position) if one.position and other.position else math.inf
