"""Plays a route on both builds, and draws them in the few frames where an edit is likeliest to show."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field

from playgoblin.night.comparing.edits import Edit, Edits
from playgoblin.night.comparing.mismatch import Mismatch, Subject
from playgoblin.night.comparing.pair import Pair
from playgoblin.night.comparing.route import Route
from playgoblin.night.comparing.shots import draw_at
from playgoblin.night.comparing.view import View

GAP_FRAMES = 20
AFTER_AN_EDIT = (0, 60, 240, 960)
"""Frames from when it first runs or comes into view. It may last a moment, fade in, or lie off screen."""
AFTER_A_SCENE = (0, 60)
MAX_SITTINGS = 16


@dataclass(frozen=True)
class Suspect:
    edit: Edit
    things: list[str]
    """The paths of those in view that it has to do with, the likeliest first."""
    paints: bool
    """Whether its file is their image or material, and not just their scene or script."""
    since: int
    """The frame in which it first ran or was in view, or -1 if it has not been seen."""


@dataclass(frozen=True)
class Sitting:
    """A frame that both builds have drawn."""

    frame: int
    scene: str
    suspects: list[Suspect]
    is_clean: bool
    """No variable has differed so far, nor the count of random draws. Either may change what is drawn."""


@dataclass
class Sittings:
    """Keeps to the frames in which nothing is known to look different."""

    edits: Edits
    noise: Collection[Subject]
    waiting: set[Edit | None]
    """The edits that no picture has been drawn for. None stands for those that are not known."""
    scenes: set[str] = field(default_factory=set)
    """Those that have been drawn."""

    def along(self, pair: Pair, route: Route, is_time_up: Callable[[], bool]) -> list[Sitting]:
        sittings, since, due = list[Sitting](), dict[Edit, int](), set[int]()
        differing, is_clean, scenes = set[str](), True, set(self.scenes)
        old, new = pair.old.view, pair.new.view
        for frame in range(GAP_FRAMES, route.tape.frames + 1, GAP_FRAMES):
            mismatches = [one for one in pair.read_at(frame) if one.subject.sort not in self.noise]
            if pair.has_ended or any(one.subject.is_the_course for one in mismatches):
                break
            is_clean &= old.draws == new.draws and all(one.subject.kind != "variable" for one in mismatches)
            differing = _in_view(differing.union(_things_of(mismatches)), old, new)
            for edit in self._arrivals(pair, since):
                since[edit] = frame
                due.update(frame + delay for delay in AFTER_AN_EDIT if edit in self.waiting)
            if new.state.scene not in scenes and any(map(_may_show_anywhere, self.waiting - since.keys())):
                scenes.add(new.state.scene)
                due.update(frame + delay for delay in AFTER_A_SCENE)
            if not differing and min(due, default=frame + 1) <= frame:
                draw_at(pair, frame)
                sittings.append(Sitting(frame, new.state.scene, self._suspects(new, since), is_clean))
                due = {later for later in due if later > frame}
                self.waiting -= since.keys()
                self.scenes.add(new.state.scene)
            is_awaited = any(may_come(edit, route) for edit in self.waiting)
            if len(sittings) >= MAX_SITTINGS or not (due or is_awaited) or is_time_up():
                break
        return sittings

    def _arrivals(self, pair: Pair, since: Collection[Edit]) -> list[Edit]:
        old, new = pair.old.view, pair.new.view
        changed = [
            number
            for number, facts in new.replaced_facts.items()
            if any(isinstance(fact, str) for fact in facts.values())
        ]
        fresh = [number for number in (*new.things_came, *changed) if number in new.things]
        files = {file for number in fresh for file in new.things[number].files}
        paints = "\n".join({_paint_of(new, number) for number in fresh})

        def has_come(edit: Edit) -> bool:
            if edit.is_code:
                return bool(old.ran & edit.old_blocks or new.ran & edit.new_blocks)
            return edit.file in files or edit.file in paints

        return [edit for edit in self.edits.listed if edit not in since and has_come(edit)]

    def _suspects(self, view: View, since: dict[Edit, int]) -> list[Suspect]:
        paints, suspects = {number: _paint_of(view, number) for number in view.things}, []
        for edit in self.edits.listed:
            if edit in since or not edit.is_code:
                painted = [view.things[number].path for number in paints if edit.file in paints[number]]
                things = painted or _things_in(view, edit)
                suspects.append(Suspect(edit, things, bool(painted), since.get(edit, -1)))
        return suspects


def may_come(edit: Edit | None, route: Route) -> bool:
    """Whether the route may lead to the edit. A run notes only the code that it has come to."""
    if edit is None or not (edit.new_blocks and route.first_ran):
        return True
    return not edit.new_blocks.isdisjoint(route.first_ran)


def _may_show_anywhere(edit: Edit | None) -> bool:
    """No thing names a setting, a font or a theme."""
    return edit is None or not edit.is_code


def _paint_of(view: View, number: int) -> str:
    """The facts that may name a file, such as an image, a material or a mesh."""
    return " ".join(
        fact for name, fact in view.facts[number].items() if isinstance(fact, str) and name != "text"
    )


def _things_in(view: View, edit: Edit) -> list[str]:
    """Those of the edit's node, if it has any, and else all of its scene or script."""
    paths = [thing.path for thing in view.things.values() if edit.file in thing.files]
    return [path for path in paths if edit.node and f"/{edit.node}/" in f"{path}/"] or paths


def _things_of(mismatches: Iterable[Mismatch]) -> Iterator[str]:
    return (one.subject.owner for one in mismatches if one.subject.kind not in ("variable", "sound"))


def _in_view(paths: set[str], *views: View) -> set[str]:
    return paths and paths & {thing.path for view in views for thing in view.things.values()}
