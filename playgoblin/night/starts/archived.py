"""Sends the runs that are left, by turns, to the archive's rare features and to the scenes played least."""

from collections import Counter

from playgoblin.night.planning import NightPlan
from playgoblin.night.starts.source import Deal, StartSource, Wave
from playgoblin.night.survey import Survey
from playgoblin.protocol.start import Start


class ArchivedStarts(StartSource):
    TURN = 100
    IS_AIMED = False

    def __init__(self, plan: NightPlan, survey: Survey | None) -> None:
        super().__init__(plan, survey)
        self._times_dealt: Counter[Start] = Counter()

    def deal(self, wave: Wave) -> list[Deal]:
        """Deals the free runs, and then the spare starts."""
        archive, seconds = self.plan.archive, self.plan.like.seconds
        scenes, promises, spent = self._scenes(), archive.promises(), archive.seconds_in.copy()
        first_scene, usual = scenes[0]
        if Deal([usual]) in wave.deals:
            spent[first_scene] += round(seconds)
            self._times_dealt[usual] += 1
        spares = len([deal for deal in wave.deals if deal.may_end_early])
        deals = []
        for number in range(wave.free + spares):
            scene, start = min(scenes, key=lambda pair: (spent[pair[0]], self._times_dealt[pair[1]]))
            is_a_rare_turn = number % 2 == 0 or len(scenes) == 1
            is_played_out = start == usual or spent[scene] >= seconds
            if is_a_rare_turn and is_played_out and promises:
                start = max(promises, key=lambda way: promises[way] / (1 + self._times_dealt[way]) ** 2)
            else:
                spent[scene] += round(seconds)
            self._times_dealt[start] += 1
            deals.append(Deal([start]))
        return deals

    def _scenes(self) -> list[tuple[str, Start]]:
        """Each scene that a run can be begun in, with its start. The listed starts come first."""
        archive = self.plan.archive
        scenes = [(archive.first_scene.get(start.name, f"?{start.name}"), start) for start in archive.listed]
        reached = {scene for scene, _ in scenes}
        walked_to = {goal.name: way.start for goal, way in sorted(archive.ways.items()) if way.is_on_foot}
        levels = archive.walkable_levels | walked_to
        return scenes + [(scene, start) for scene, start in levels.items() if scene not in reached]


SOURCE = ArchivedStarts
