"""Cutting tapes."""

import random

from playgoblin import read_run
from playgoblin.protocol.tape import Tape
from tests.helpers import event


def held(t, *keys, **more):
    return event(t, "input", frame=round(t * 60), hold=list(keys), **more)


def held_at(tape, frame):
    return next(
        (cue.input.hold for at, cue in sorted(tape.cues.items(), reverse=True) if at <= frame and cue.input),
        [],
    )


def test_a_cut_leaves_what_is_held_before_and_after_it_as_it_was(run):
    rng = random.Random(4)
    inputs = [
        held(frame / 60, *rng.sample("WASD", rng.randrange(3)))
        for frame in sorted(rng.sample(range(600), 60))
    ]
    tape = Tape.of(read_run(run(inputs)), 10, 10)
    for _ in range(40):
        start, end = sorted(rng.sample(range(600), 2))
        cut = tape.without(start, end)
        kept = [*range(start), *range(end, 600)]
        assert cut.frames == len(kept)
        assert [held_at(cut, frame) for frame in range(0, cut.frames, 3)] == [
            held_at(tape, frame) for frame in kept[::3]
        ]


def test_cuts_say_how_many_frames_are_gone_even_where_they_overlap(run):
    rng = random.Random(5)
    tape = Tape.of(read_run(run([held(2, "W"), held(50)])), 100)
    for _ in range(8):
        start = rng.randrange(tape.frames // 2)
        tape = tape.without(start, start + rng.randrange(tape.frames // 3))
        assert tape.frames + sum(cue.input.skipped for cue in tape.cues.values() if cue.input) == 6000
