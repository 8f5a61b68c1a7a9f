"""What a writer that records variables must also do: answer for them, and read the watched ones."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import msgspec

from playgoblin.engines.conformance.bench import BreachError, require
from playgoblin.engines.link import Listener
from playgoblin.protocol.events import Variables
from playgoblin.protocol.messages import GetVariables, Step
from playgoblin.protocol.run import Run
from playgoblin.protocol.watched import Watched
from playgoblin.variables.names import Name, joined, root_of
from playgoblin.variables.values import Values

WATCHED_NAMES = 8
WATCHED_FRAMES = 4
"""In a row, since a writer might happen to read everything in one of them."""
NO_SUCH_NAME = "NoSuchHolder.no_such_variable"


class VariablesTrial:
    """Watches the variables that changed most in an earlier run, and holds the log against the answers."""

    def __init__(self, earlier: Run) -> None:
        sets = (values for event in earlier.of(Variables) for values in event.data.set.items())
        changes = Counter(Name(root_of(holder), path) for holder, values in sets for path in values)
        self._names = [name for name, _ in changes.most_common(WATCHED_NAMES)]
        self._answers: dict[int, Values] = {}

    def flags(self, folder: Path) -> Mapping[str, object]:
        if not self._names:
            return {}
        file = folder.absolute() / "watched.json"
        file.write_bytes(msgspec.json.encode(Watched([str(name) for name in self._names])))
        return {"watched": file.as_posix()}

    def question(self, link: Listener) -> None:
        if "variables" not in link.supports:
            return
        require(not _answer(link, [NO_SUCH_NAME]).set, "it gives a value for a name that no game has")
        require(
            _answer(link, []).set or not self._names,
            "asked for no name, it does not give all that it records",
        )
        for _ in range(WATCHED_FRAMES if self._names else 0):
            frame = link.ask(Step(1, [])).frame
            answer = _answer(link, [str(name) for name in self._names])
            require(answer.frame == frame, f"the variables of frame {frame} say frame {answer.frame}")
            self._answers[frame] = Values(answer)

    def judge(self, run: Run) -> None:
        changes = [event.data for event in run.of(Variables)]
        said = {name for change in changes for name in change.watched}
        require(said == set(map(str, self._names)), "its events do not list the watched names")
        for frame, answered in self._answers.items():
            logged = Values(*(change for change in changes if change.frame <= frame))
            for name in self._names:
                for holder in answered.holders(name.root):
                    _require_the_same(holder, name.path, answered, logged, frame)


def _answer(link: Listener, names: list[str]) -> Variables:
    variables = link.ask(GetVariables(names)).variables
    if variables is None:
        raise BreachError("it does not answer the variables request with variables")
    return variables


def _require_the_same(holder: str, path: str, answered: Values, logged: Values, frame: int) -> None:
    in_answer, in_log = (values.held.get(holder, {}).get(path, "unset") for values in (answered, logged))
    require(
        in_answer == in_log,
        f"at frame {frame} the watched {joined(holder, path)} is {in_answer!r}, and the log has {in_log!r}",
    )
