"""Delays the inputs of steps, as a person's reaction time does."""

from collections import deque

from msgspec.structs import replace

from playgoblin.protocol.messages import Link, State, Step


class Reaction:
    def __init__(self, frames: int, link: Link) -> None:
        self._frames = frames
        self._link = link
        self._now = 0
        self._waiting: deque[tuple[int, Step]] = deque()
        self._held = Step(0, [])

    def ask(self, step: Step) -> State:
        self._waiting.append((self._now + self._frames, step))
        end = self._now + step.frames
        while True:
            is_due = self._waiting and self._waiting[0][0] <= self._now
            self._held = self._waiting.popleft()[1] if is_due else self._held.continued(0)
            until = min(end, self._waiting[0][0]) if self._waiting else end
            state = self._link.ask(replace(self._held, frames=until - self._now))
            self._now = until
            if until == end:
                return state
