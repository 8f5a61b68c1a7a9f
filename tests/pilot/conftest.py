import pytest

from playgoblin import analyze
from playgoblin.analysis.findings.identity import Identity
from playgoblin.config import Config
from playgoblin.pilot.runner import Runner
from playgoblin.proof.case import Case
from playgoblin.protocol.messages import End
from playgoblin.session.session import Session
from tests.pilot.toy import played


@pytest.fixture
def case_in(run_of):
    """Plays a toy, and gives the case of its one finding of that type."""

    def find(toy, kind, seconds=120):
        run = run_of(played(toy, seconds))
        (finding,) = (finding for finding in analyze([run]).findings if finding.type == kind)
        return finding, Case.of(Identity.of(finding), run, Config())

    return find


@pytest.fixture
def replay(run_of):
    """Replays a case on a toy, by its tape or by steering, and says what `verify` would."""

    def result(case, toy, *, by_tape):
        runner = Runner(Session(toy), case.errand, Config(), 1, tests=True)
        runner.fly(case.tape if by_tape else None, leave_tape=True, then_steer=False, may_steer=True)
        toy.ask(End("completed"))
        has_happened = Case.of(case.identity, run_of(toy), Config())
        return "still there" if has_happened else "gone" if runner.reached else "not reached"

    return result
