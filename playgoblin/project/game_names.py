"""Tells from a game's files whether it has what a rule names."""

from playgoblin.config import Config, Expect
from playgoblin.errors import GoblinError
from playgoblin.variables.names import Name
from playgoblin.variables.triggers import TriggerWords


class GameNames:
    """Each method says why the game cannot have that, with the nearest names. In doubt, it says nothing.

    This one knows no file. An engine's subclass answers where it can.
    """

    def why_no_variable(self, name: Name) -> str:
        return ""

    def why_no_function(self, call: TriggerWords) -> str:
        return ""

    def why_no_input(self, action_or_key: str) -> str:
        return ""

    def why_no_scene(self, scene: str) -> str:
        return ""

    def scenes(self) -> list[str]:
        """The addresses of the game's scenes, where its files tell."""
        return []

    def check(self, config: Config) -> None:
        """Raises GoblinError, with every name in the rules that the game does not have."""
        faults = dict.fromkeys(fault for rule in config.variable_rules for fault in self._faults(rule))
        if faults:
            raise GoblinError("\n".join(f"[[expect]]: {fault}" for fault in faults))

    def _faults(self, rule: Expect) -> list[str]:
        faults = [self.why_no_variable(name) for name in rule.names]
        if rule.scene:
            faults.append(self.why_no_scene(rule.scene))
        match trigger := rule.trigger:
            case TriggerWords("call"):
                faults.append(self.why_no_function(trigger))
            case TriggerWords("press", subject):
                faults.append(self.why_no_input(subject))
            case TriggerWords("enter", subject):
                faults.append(self.why_no_scene(subject))
        return [fault for fault in faults if fault]
