"""The trials, in the order in which a writer is built."""

from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct

from playgoblin.engines.conformance import changes, folder, link
from playgoblin.engines.conformance.bench import Bench, BreachError, NotSupportedError

WriterStage = Literal["events", "tape", "link"]

TRIALS: tuple[tuple[WriterStage, str, Callable[[Bench], None]], ...] = (
    ("events", "writes a valid folder, and nothing without its flag", folder.folder),
    ("tape", "plays a tape frame for frame", folder.tape),
    ("link", "lets the pilot play, and answers each request", link.link),
    ("link", "ends when the pilot hangs up", link.hang_up),
    ("link", "keeps its last input through a kill", link.kill),
    ("link", "tells what has changed, the same in two plays", changes.changes),
)


class TrialResult(Struct):
    step: WriterStage
    trial: str
    passed: bool
    reason: str = ""
    skipped: bool = False


def conform(bench: Bench, last: WriterStage) -> Iterator[TrialResult]:
    count = max(number for number, (step, _, _) in enumerate(TRIALS, 1) if step == last)
    for step, name, trial in TRIALS[:count]:
        try:
            trial(bench)
            yield TrialResult(step, name, True)
        except NotSupportedError as lack:
            yield TrialResult(step, name, True, str(lack), skipped=True)
        except BreachError as breach:
            yield TrialResult(step, name, False, str(breach))
