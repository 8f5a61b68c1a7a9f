"""A way that includes the pilot's own test of a hole, in real Godot."""

from playgoblin.analysis.findings.identity import Identity
from playgoblin.analysis.findings.stored import read_report
from playgoblin.config import Config, RunSettings
from playgoblin.engines.targets import find_target
from playgoblin.proof.attempt import Replayer
from playgoblin.proof.case import Case
from playgoblin.proof.shorten import verbatim_way
from tests.helpers import GAMES
from tests.playing import godot, play


def test_a_test_that_is_repeated_input_for_input_holds_only_while_the_path_repeats(tmp_path):
    night = play("keep", tmp_path, "--headless", faults="chest,hole", minutes=3)
    (hole,) = (finding for finding in read_report(night.out).findings if finding.type == "out_of_world")
    with find_target(str(GAMES / "keep"), godot()).opened([]) as game:
        broken = Replayer(game, Config(), "none", tmp_path, "broken")
        way = verbatim_way(broken, Case.of(Identity.of(hole), night.runs[0], broken.config))
        assert way.case.verbatim
        mended = Replayer(game, Config(run=RunSettings(args=("--faults=chest",))), "none", tmp_path, "mended")
        outcome = mended.retry(way.case, steerable=False)
        assert outcome.shown is None
        assert not outcome.steered
        assert outcome.obstacle == ""
