"""What one run teaches the next."""

from copy import deepcopy

from playgoblin.analysis.derived.features import Feature
from playgoblin.config import Config
from playgoblin.night.archive import Archive
from playgoblin.pilot.novelty import Novelty
from playgoblin.pilot.world.senses import Senses
from playgoblin.pilot.world.world import World
from playgoblin.protocol.start import Start
from playgoblin.session.session import Session
from tests.night.planned import first_wave
from tests.pilot.toy import Toy, played

HALL, CELLAR = Feature("scene", "hall"), Feature("scene", "cellar")


def learned(run):
    archive = Archive([Start()])
    archive.learn(run, Start())
    return archive


def test_a_wave_sets_out_from_the_games_start_and_from_deep_in_an_earlier_run(run_of):
    run = run_of(played(Toy(), 150))
    first, second = first_wave(learned(run), 2, 100)
    assert first == Start()
    assert second.tape.parent == run.folder
    assert 0 < second.tape_frames / 60 - next(visit.t for visit in run.visits if visit.scene == "cellar") < 11


def test_the_shortest_way_is_kept(run_of):
    slow, quick = (run_of(played(Toy(screen=screen), 40)) for screen in ("title", "intro"))
    (archive := learned(slow)).learn(quick, Start())
    archive.learn(slow, Start())
    assert archive.ways[HALL].start.tape.parent == quick.folder


def test_a_way_that_no_longer_leads_there_is_forgotten(run_of):
    archive = learned(run_of(played(Toy(), 150)))
    archive.learn(run_of(played(Toy(), 3)), archive.ways[CELLAR].start)
    assert CELLAR not in archive.ways


def test_what_an_earlier_run_showed_is_worth_less(run_of):
    def worth(memory):
        world = World(Session(Toy(screen="intro"), 10), Config(), 1, memory)
        world.get(Senses).observe()
        return world.get(Novelty).total

    assert 0 < worth(learned(run_of(played(Toy(), 30))).memory) < worth(Archive([]).memory)


def test_a_later_run_keeps_clear_of_a_trap(run_of):
    archive = learned(run_of(played(Toy("pit", screen="play"), 150)))
    assert len(archive.memory.scene("hall").traps) == 1

    def falls(memory):
        toys = (played(Toy("pit", screen="play"), 60, seed, memory=deepcopy(memory)) for seed in range(8))
        return sum(run_of(toy).track.xyz[:, 1].min() < -1 for toy in toys)

    assert falls(archive.memory) <= 2
    assert falls(Archive([]).memory) >= 7
