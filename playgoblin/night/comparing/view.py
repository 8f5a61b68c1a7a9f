"""What one build holds and shows, kept up to date from its writer's readings."""

from collections import defaultdict
from collections.abc import Sequence

from playgoblin.protocol.events import Variables
from playgoblin.protocol.messages import Changes, Fact, Scenery, Sound, State, Thing
from playgoblin.variables.names import SCREEN
from playgoblin.variables.values import Values


class View:
    def __init__(self, state: State) -> None:
        self.state = self.last_state = state
        self.has_ended = False
        self.values = Values()
        self.things: dict[int, Thing] = {}
        self.facts: dict[int, dict[str, Fact]] = {}
        self.is_whole = True
        """Whether `things` has all that is in view."""
        self.draws = ""
        self.work = 0
        # The rest is about the latest reading alone.
        self.sounds: Sequence[Sound] = ()
        self.ran: set[int] = set()
        self.replaced_values: dict[str, dict[str, Fact]] = {}
        """For each variable that was set, by holder, what it was before. That is None for a new one."""
        self.replaced_facts: dict[int, dict[str, Fact]] = {}
        self.holders_came: set[str] = set()
        self.holders_went: set[str] = set()
        self.things_came: set[int] = set()
        self.things_went: set[int] = set()

    def take(self, state: State, changes: Changes) -> None:
        self.last_state, self.state = self.state, state
        self.sounds, self.ran = changes.sounds, set(changes.ran)
        self.draws, self.work = changes.draws, changes.work
        self._take_variables(changes.variables or Variables(state.frame))
        self._take_scenery(changes.scenery or Scenery(is_whole=self.is_whole))

    @property
    def holders(self) -> list[str]:
        """The numbers on screen are left out, since the texts that show them are compared."""
        return [holder for holder in self.values.held if holder != SCREEN]

    def _take_variables(self, change: Variables) -> None:
        held = self.values.held
        self.holders_went = set(change.gone)
        self.holders_came = {holder for holder in (*change.came, *change.set) if holder not in held}
        self.holders_came |= self.holders_went & change.came.keys()
        self.replaced_values = defaultdict(dict)
        for holder, paths in (*change.unset.items(), *change.set.items()):
            was = held.get(holder, {})
            self.replaced_values[holder].update((path, was.get(path)) for path in paths)
        self.values.apply(change)

    def _take_scenery(self, scenery: Scenery) -> None:
        self.is_whole = scenery.is_whole
        self.things_went, self.things_came = set(scenery.gone), set(scenery.came)
        for number in scenery.gone:
            self.things.pop(number, None)
            self.facts.pop(number, None)
        self.things.update(scenery.came)
        self.facts.update((number, {}) for number in scenery.came)
        self.replaced_facts = {}
        for number, facts in scenery.set.items():
            if (known := self.facts.get(number)) is not None:
                self.replaced_facts[number] = {name: known.get(name) for name in facts}
                known.update(facts)
