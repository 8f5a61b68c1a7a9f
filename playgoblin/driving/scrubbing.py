"""Keeps a game's secrets from whoever drives it, such as an agent whose words leave the machine."""

from dataclasses import replace

from playgoblin.driving.effect import Effect
from playgoblin.engines.launch import RunPlan
from playgoblin.protocol.messages import Link, Reading, Reply, Request, Screen, State
from playgoblin.protocol.secrets import Scrubber


def scrubber_for(plan: RunPlan) -> Scrubber:
    return Scrubber(plan.game.places(), plan.start.args)


def scrubbed_effect(effect: Effect, scrubber: Scrubber) -> Effect:
    """Takes the secrets out of what a step changed, which a failed test prints into the log of its CI."""
    variables = {}
    for name, values in effect.variables.items():
        shown_name, (old, new) = scrubber.variables.shown(name, values)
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


class ScrubbingLink:
    """Scrubs variables and texts as they arrive. No expression can then spell a secret out in parts."""

    def __init__(self, link: Link, scrubber: Scrubber) -> None:
        self.supports = link.supports
        self._link = link
        self._scrubber = scrubber

    def first_state(self) -> State:
        return self._link.first_state()

    def ask(self, request: Request[Reply]) -> Reply:
        answer = self._link.ask(request)
        if isinstance(answer, Reading) and answer.variables:
            answer.variables = self._scrubber.variables.change(answer.variables)
        elif isinstance(answer, Screen):
            answer.texts = list(map(self._scrubber.text, answer.texts))
        return answer
