"""Makes differences of partings: ranks them, shortens and films the first, and puts each into words."""

import math
import shutil
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from playgoblin.analysis.derived.space import Axes
from playgoblin.analysis.derived.steps import steps_until
from playgoblin.analysis.derived.variable_changes import shortened as shortened_value
from playgoblin.analysis.findings.identity import digest
from playgoblin.engines.starts import unscrubbed_args
from playgoblin.errors import GoblinError, StoppedError
from playgoblin.night.comparing.blame import TELLS
from playgoblin.night.comparing.builds import Builds
from playgoblin.night.comparing.filming import film
from playgoblin.night.comparing.following import Followed, follow
from playgoblin.night.comparing.mismatch import Mismatch, Subject
from playgoblin.night.comparing.rule_drafts import Draft, as_toml, drafts
from playgoblin.night.comparing.scanning import Parting
from playgoblin.night.comparing.shortening import shortened
from playgoblin.night.comparing.surprise import surprise_of
from playgoblin.night.comparing.wording import Setting, name_of, sentence, stand_in
from playgoblin.project.game_names import GameNames
from playgoblin.protocol.differences import (
    MAX_DIFFERENCES,
    SURPRISES,
    Cause,
    Difference,
    RulesToCopy,
    Surprise,
    kept_run_name,
)
from playgoblin.protocol.files import (
    CLIP,
    CODE,
    COPIES,
    EVENTS,
    SAVE,
    STILL,
    copy_plain_files,
    is_own_file,
)
from playgoblin.protocol.messages import Fact
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.protocol.secrets import Scrubber
from playgoblin.variables.names import joined, split_name
from playgoblin.variables.scalars import encoded

WORKED_ON_TOGETHER = 3
"""So many are shortened, and then filmed, before the next are begun."""
MAX_THEN = 3
UNTRIED = "# There was no time to try this rule on the builds.\n"


@dataclass
class _Case:
    id: str
    parting: Parting
    followed: Followed | None = None

    @property
    def lag_s(self) -> float:
        return self.followed.lag_s if self.followed else 0

    @property
    def beside(self) -> list[Mismatch]:
        return [blamed.mismatch for blamed in self.parting.blames[1:]]

    @property
    def surprise(self) -> Surprise:
        is_made_up_for = bool(self.lag_s or stand_in(self.parting.mismatch, self.beside))
        return surprise_of(self.parting.blames[0], is_made_up_for=is_made_up_for)

    @property
    def rank(self) -> tuple[int, float, int]:
        return SURPRISES.index(self.surprise), -TELLS[self.parting.mismatch.subject.kind], self.parting.frame


def present(
    builds: Builds,
    partings: Sequence[Parting],
    noise: Collection[Subject],
    out: Path,
    is_time_up: Callable[[], bool],
) -> list[Difference]:
    """Gives as many as are kept, the most surprising first. Their runs and films go into the report `out`."""
    cases = sorted(map(_Case, _ids(partings), partings), key=lambda case: case.rank)[:MAX_DIFFERENCES]
    presenter = _Presenter(builds, noise, out, is_time_up)
    for first in range(0, len(cases), WORKED_ON_TOGETHER):
        presenter.work_on(cases[first : first + WORKED_ON_TOGETHER])
    return [presenter.tell(case) for case in sorted(cases, key=lambda case: case.rank)]


def _ids(partings: Sequence[Parting]) -> list[str]:
    """Lines move, so a line counts only where nothing else tells two causes apart."""
    keys = [
        repr((one.edit and (one.edit.file, one.edit.function or one.edit.node), *one.mismatch.subject.sort))
        for one in partings
    ]
    return [
        digest(key if keys.count(key) == 1 else f"{key} {one.cause}")
        for key, one in zip(keys, partings, strict=True)
    ]


@dataclass
class _Presenter:
    builds: Builds
    noise: Collection[Subject]
    out: Path
    is_time_up: Callable[[], bool]

    def work_on(self, cases: Sequence[_Case]) -> None:
        for case in cases:
            if self.is_time_up():
                break
            case.parting = shortened(self.builds, case.parting, self.is_time_up)
            # Shortening may take all the time, and this one play decides what the sentence says.
            if not self.builds.should_stop() and (run := _run_of(case.parting)):
                with suppress(GoblinError, StoppedError):
                    case.followed = follow(self.builds, case.parting, self._drafts(case, run))
        for case in cases:
            if case.parting.folder and is_own_file(case.parting.folder, EVENTS):
                _keep(case.parting.folder, folder := self.out / kept_run_name(case.id))
                film(self.builds, case.parting, folder, self.is_time_up)

    def tell(self, case: _Case) -> Difference:
        parting, run, name = case.parting, _run_of(case.parting), kept_run_name(case.id)
        mismatch, *others = self._scrubbed(parting, [parting.mismatch, *case.beside, *parting.sequels], run)
        setting = Setting(beside=others[: len(case.beside)], lag_s=case.lag_s)
        if run:
            setting = setting._replace(axes=Axes.of(run, parting.scene))
        clip, picture = (
            f"{name}/{file}" if is_own_file(self.out / name, file) else "" for file in (CLIP, STILL)
        )
        t, edit = parting.frame / TAPE_FPS, parting.edit
        return Difference(
            id=case.id,
            sentence=sentence(mismatch, setting),
            steps=steps_until(run, t) if run else [],
            kind=mismatch.subject.kind,
            name=name_of(mismatch),
            before=_stored(mismatch.before),
            old=_stored(mismatch.old),
            new=_stored(mismatch.new),
            surprise=case.surprise,
            cause=Cause(edit.file, edit.line, edit.function) if edit else None,
            scene=parting.scene,
            t=round(t, 2),
            then=[] if case.lag_s else self._then(mismatch, others, setting),
            rules=self._rules(case, run) if run else None,
            folder=name if run else "",
            clip=clip,
            picture=picture,
        )

    @cached_property
    def _names(self) -> GameNames:
        return self.builds.new.target.names()

    def _drafts(self, case: _Case, run: Run) -> list[Draft]:
        mismatches = self._scrubbed(case.parting, [case.parting.mismatch, *case.beside], run)
        return drafts(case.parting, mismatches, run, self._names)

    def _rules(self, case: _Case, run: Run) -> RulesToCopy | None:
        if case.followed:
            return case.followed.rules and RulesToCopy(*map(as_toml, case.followed.rules))
        if case.parting.mismatch.subject.kind != "variable":
            return None
        return next(
            (RulesToCopy(*(UNTRIED + as_toml(rule) for rule in one)) for one in self._drafts(case, run)), None
        )

    def _then(self, first: Mismatch, others: Sequence[Mismatch], setting: Setting) -> list[str]:
        """Tells first what a player would notice, and of each kind only the best."""
        told, best = stand_in(first, setting.beside), dict[str, Mismatch]()
        # A label's size only follows its text.
        needless = {
            Subject("look", one.subject.owner, "size")
            for one in (first, *others)
            if one.subject.kind == "text"
        }
        for other in others:
            if other is not told and other.subject not in needless and other.subject.sort not in self.noise:
                best.setdefault(other.subject.kind, other)
        chosen = sorted(
            best.values(), key=lambda one: (one.subject.kind == "variable", -TELLS[one.subject.kind])
        )
        sentences = dict.fromkeys(sentence(one, Setting(setting.axes, others)) for one in chosen)
        sentences.pop(sentence(first, setting), None)
        return list(sentences)[:MAX_THEN]

    def _scrubbed(self, parting: Parting, mismatches: Sequence[Mismatch], run: Run | None) -> list[Mismatch]:
        """What is read over the link has passed no scrubber yet."""
        start, builds = parting.route.start, self.builds
        places = {**builds.old.game.places(), **builds.new.game.places()}
        scrubber = Scrubber(places, unscrubbed_args(start.args, builds.config, start.name))
        return [_without_secrets(mismatch, scrubber, run) for mismatch in mismatches]


def _without_secrets(mismatch: Mismatch, scrubber: Scrubber, run: Run | None) -> Mismatch:
    subject, values = mismatch.subject, [mismatch.before, mismatch.old, mismatch.new]
    if subject.kind == "variable":
        name, values = scrubber.variables.shown(joined(subject.owner, subject.aspect), values, lambda _: ())
        if run:  # It knows the texts beside a value, which may name that as a secret.
            name, values = run.variables.shown(name, values)
        subject = Subject("variable", *split_name(name))
    else:
        subject = subject._replace(owner=scrubber.text(subject.owner))
        values = [scrubber.text(value) if isinstance(value, str) else value for value in values]
    before, old, new = values
    return replace(
        mismatch, subject=subject, before=before, old=old, new=new, text=scrubber.text(mismatch.text)
    )


def _stored(value: Fact) -> Fact:
    """JSON has no NaN and no infinity."""
    if isinstance(value, tuple):
        return value if all(map(math.isfinite, value)) else str(value)
    return encoded(shortened_value(value))


def _run_of(parting: Parting) -> Run | None:
    with suppress(GoblinError):
        return read_run(parting.folder) if parting.folder else None
    return None


def _keep(run: Path, folder: Path) -> None:
    """Copies what a replay needs, in place of what an earlier night kept of the same difference."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    (folder.parent / COPIES).touch()
    for file in (EVENTS, CODE):
        if is_own_file(run, file):
            shutil.copyfile(run / file, folder / file)
    if (run / SAVE).is_dir() and not (run / SAVE).is_symlink():
        copy_plain_files(run / SAVE, folder / SAVE)
