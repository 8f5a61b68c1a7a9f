"""A run's inputs, frame by frame, and the path that they should lead along."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from msgspec.structs import replace as with_fields

from playgoblin.protocol.events import CLICK_S, SAMPLE_S, Click, Input, Picture, PlayerFound, Vec
from playgoblin.protocol.messages import Follow
from playgoblin.protocol.run import TAPE_FPS, Run

CLICK_SLACK_S = 0.05


@dataclass(frozen=True)
class Cue:
    """All that is done at the start of one frame."""

    input: Input | None = None
    button: str = ""
    """What the click in this input was aimed at."""
    follow: Follow | None = None
    picture: bool = False


@dataclass(frozen=True)
class Tape:
    cues: dict[int, Cue]
    frames: int
    path: dict[int, tuple[str, Vec]] = field(default_factory=dict)
    """Where the player should be at these frames."""
    test_path: dict[int, tuple[str, Vec]] = field(default_factory=dict)
    """Where the player was during a test that the tape repeats. A fix will change that."""
    skips_misses: bool = False
    """A click whose button is not there is left out, where it would otherwise end the tape."""

    @classmethod
    def of(cls, run: Run, seconds: float, sure_until: float = 0, *, with_test: bool = False) -> "Tape":
        """The path is expected to repeat up to `sure_until`. After that, a fix may well change it."""
        cues: dict[int, Cue] = {}
        held: list[str] = []
        for event in run.of(Input):
            is_click, due = "mouse:left" in event.data.hold and "mouse:left" not in held, event.t + CLICK_S
            clicks = run.between(Click, due - CLICK_SLACK_S, due + CLICK_SLACK_S) if is_click else []
            aimed = [click.data.path for click in clicks if not click.data.behind_dialog]
            cues[event.data.frame], held = Cue(event.data, "".join(aimed[:1])), event.data.hold
        for found in run.of(PlayerFound):
            follow = Follow(found.detail, found.data.gravity, found.data.guessed)
            cues[found.data.frame] = replace(cues.get(found.data.frame, Cue()), follow=follow)
        for picture in run.of(Picture):
            cues[picture.data.frame] = replace(cues.get(picture.data.frame, Cue()), picture=True)
        track, frames = run.track, to_frame(seconds)
        rows = (row for row in range(track.span(0, seconds).stop) if track.t[row] % SAMPLE_S == 0)
        places = {
            to_frame(track.t[row]): (run.visits[track.visit[row]].scene, track.point(row)) for row in rows
        }
        path = {frame: place for frame, place in places.items() if frame <= sure_until * TAPE_FPS}
        test_path = {frame: place for frame, place in places.items() if with_test and frame not in path}
        return cls({at: cue for at, cue in sorted(cues.items()) if at < frames}, frames, path, test_path)

    def until(self, frames: int) -> "Tape":
        return Tape({frame: cue for frame, cue in self.cues.items() if frame < frames}, frames, self.path)

    def without(self, start: int, end: int) -> "Tape":
        """Leaves out that stretch. What follows has the same keys, pointer, player and random events."""
        dropped = [cue for frame, cue in self.cues.items() if start <= frame <= end]
        inputs = [cue.input for cue in dropped if cue.input]
        holds = [cue.input.hold for frame, cue in self.cues.items() if frame <= end and cue.input]
        pointer = next((given.pointer for given in reversed(inputs) if given.pointer), None)
        follow = next((cue.follow for cue in reversed(dropped) if cue.follow), None)
        skipped = end - start + sum(given.skipped for given in inputs)
        joint = Cue(Input(start, holds[-1] if holds else [], pointer=pointer, skipped=skipped), follow=follow)
        before = {frame: cue for frame, cue in self.cues.items() if frame < start}
        after = {frame - (end - start): cue for frame, cue in self.cues.items() if frame > end}
        return Tape(before | {start: joint} | after, self.frames - (end - start))

    def changed(self, change: Callable[[Input], Input]) -> "Tape":
        """All else happens at the same frames, so it meets the same random events."""
        cues = {}
        for frame, cue in self.cues.items():
            given = cue.input and change(cue.input)
            button = cue.button if given and "mouse:left" in given.hold else ""
            cues[frame] = replace(cue, input=given, button=button)
        return Tape(cues, self.frames)

    def without_input(self, name: str, start: int) -> "Tape":
        """That input is never held from that frame on. All else happens at the same frames."""
        later = Tape({frame: cue for frame, cue in self.cues.items() if frame >= start}, self.frames)
        later = later.changed(
            lambda given: with_fields(given, hold=[one for one in given.hold if one != name])
        )
        return replace(self, cues=self.cues | later.cues)

    def with_pause(self, at: int, samples: int) -> "Tape":
        """The same play a little later, so that random events differ."""
        later = samples * to_frame(SAMPLE_S)

        def shifted(frame: int) -> int:
            return frame + later if frame >= at else frame

        cues = {shifted(frame): cue for frame, cue in self.cues.items()}
        path, test_path = (
            {shifted(frame): place for frame, place in places.items()}
            for places in (self.path, self.test_path)
        )
        return Tape(cues, self.frames + later, path, test_path)


def to_frame(t: float) -> int:
    return round(t * TAPE_FPS)
