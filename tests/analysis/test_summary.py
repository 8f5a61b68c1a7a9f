import hashlib
import random

import pytest

from playgoblin.analysis.findings.summary import summary_of
from playgoblin.protocol.reader import read_run
from tests.helpers import event, walk


@pytest.mark.parametrize("earliest", [0, 0.000001, 0.00005, 0.0001, 0.5])
def test_the_digest_is_the_one_that_stored_reports_hold(run, earliest):
    rng = random.Random(1)
    times = [earliest, *sorted(round(rng.uniform(1, 900), rng.randrange(7)) for _ in range(50))]
    texts = [event(t, "text", rng.choice(["", "it's", 'a "b", c', "né\n\\"])) for t in times]
    read = read_run(run([*texts, *walk(1, 2, lambda t: [t, 0, 1])]))
    start, events = read.start, [(event.t, event.type, event.detail) for event in read.events]
    facts = repr((read.id, start.game, start.build, start.commit, start.seed, read.seconds, events))
    assert (
        summary_of(read).digest == hashlib.sha256(facts.encode() + read.track.xyz.tobytes()).hexdigest()[:16]
    )
