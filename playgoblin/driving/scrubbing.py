"""Keeps a game's secrets from whoever drives it, such as an agent whose words leave the machine."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from playgoblin.driving.effect import Effect
from playgoblin.driving.moment import Fact, Moment
from playgoblin.engines.launch import RunPlan
from playgoblin.protocol.messages import Link, Reading, Reply, Request, Screen, WrappedLink
from playgoblin.protocol.secrets import Scrubber
from playgoblin.protocol.variable_labels import Labels
from playgoblin.variables.names import joined, split_name


def scrubber_for(plan: RunPlan) -> Scrubber:
    return Scrubber(plan.game.places(), plan.start.args)


def scrubbed_effect(effect: Effect, scrubber: Scrubber, *moments: Moment) -> Effect:
    """Takes the secrets out of what a step changed, which a failed test prints into the log of its CI."""
    variables = {}
    for name, values in effect.variables.items():
        held_at = partial(_held_at, moments, split_name(name).root)
        shown_name, (old, new) = scrubber.variables.shown(name, values, held_at)
        variables[shown_name] = old, new
    return replace(
        effect,
        new_texts=scrubber.value(effect.new_texts),
        gone_texts=scrubber.value(effect.gone_texts),
        new_buttons=scrubber.value(effect.new_buttons),
        gone_buttons=scrubber.value(effect.gone_buttons),
        variables=variables,
        others=scrubber.value(effect.others),
    )


def _held_at(moments: Iterable[Moment], holder: str, path: str) -> list[object]:
    return [moment.facts.get(Fact("variable", joined(holder, path))) for moment in moments]


class ScrubbingLink(WrappedLink):
    """Scrubs variables and texts as they arrive. No expression can then spell a secret out in parts."""

    def __init__(self, link: Link, scrubber: Scrubber) -> None:
        super().__init__(link)
        self._scrubber = scrubber
        self._labels = Labels()

    def ask(self, request: Request[Reply]) -> Reply:
        answer = super().ask(request)
        if isinstance(answer, Reading) and answer.variables:
            answer.variables = self._scrubber.variables.change(answer.variables, self._labels)
        elif isinstance(answer, Screen):
            answer.texts = list(map(self._scrubber.text, answer.texts))
        return answer
