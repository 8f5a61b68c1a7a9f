from playgoblin import analyze
from tests.pilot.toy import Toy, played


def test_rubbing_finds_the_gap_in_a_wall(run_of):
    (finding,) = analyze([run_of(played(Toy("gap", flat=True, screen="play"), 60))]).findings
    assert 8 <= finding.position[0] <= 10
