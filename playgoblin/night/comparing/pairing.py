"""Tells which thing of the old build is which of the new, though it was renamed or moved."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

Member = TypeVar("Member", bound=Hashable)
Likenesses = Callable[[Member], Sequence[Hashable]]
"""What a member shares with its partner, from the surest sign to the least sure."""


class Pairing(Generic[Member]):
    """Two members stay a pair until one of them goes."""

    def __init__(self, old_likenesses: Likenesses[Member], new_likenesses: Likenesses[Member]) -> None:
        self.new_of: dict[Member, Member] = {}
        self.old_of: dict[Member, Member] = {}
        self.lone_old: dict[Member, None] = {}
        """Those with no partner, the oldest first."""
        self.lone_new: dict[Member, None] = {}
        self._likenesses = old_likenesses, new_likenesses

    def remove(self, old: Collection[Member], new: Collection[Member]) -> None:
        for member in old:
            if member in self.new_of:
                del self.old_of[partner := self.new_of.pop(member)]
                self.lone_new[partner] = None
            self.lone_old.pop(member, None)
        for member in new:
            if member in self.old_of:
                del self.new_of[partner := self.old_of.pop(member)]
                self.lone_old[partner] = None
            self.lone_new.pop(member, None)

    def add(self, old: Iterable[Member], new: Iterable[Member]) -> list[tuple[Member, Member]]:
        """Returns the pairs that this makes, among the newcomers and those who had no partner."""
        self.lone_old.update(dict.fromkeys(old))
        self.lone_new.update(dict.fromkeys(new))
        if not (self.lone_old and self.lone_new):
            return []
        old_signs = {member: self._likenesses[0](member) for member in self.lone_old}
        new_signs = {member: self._likenesses[1](member) for member in self.lone_new}
        pairs = []
        for rank in range(len(next(iter(old_signs.values())))):
            waiting: dict[Hashable, deque[Member]] = defaultdict(deque)
            for member in self.lone_new:
                waiting[new_signs[member][rank]].append(member)
            for member in list(self.lone_old):
                if (sign := old_signs[member][rank]) is not None and (alike := waiting.get(sign)):
                    partner = alike.popleft()
                    self.new_of[member], self.old_of[partner] = partner, member
                    del self.lone_old[member], self.lone_new[partner]
                    pairs.append((member, partner))
        return pairs
