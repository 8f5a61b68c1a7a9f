"""Finds variables by words in their names, so that an agent can learn what to write in a rule."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from playgoblin.analysis.derived.variable_changes import shortened
from playgoblin.session.looking import listed
from playgoblin.variables.names import Name, keys_of, root_of, split_name
from playgoblin.variables.nearest import did_you_mean
from playgoblin.variables.scalars import Scalar
from playgoblin.variables.values import Values

MAX_NAMES = 30
MAX_HOLDERS = 5
"""Whose values are given for one name."""
MAX_ALIKE = 3
"""Of names that differ only in an index, such as `deck[0].cost` and `deck[1].cost`."""


def search_variables(values: Values, words: str, changed: Iterable[str]) -> dict[str, Any]:
    """Gives the variables that have all the words, first those that steps have changed.

    A name that several things answer to has a list of their values.
    """
    found = _matching(values, words.casefold().split())
    if not found:
        roots = listed(map(root_of, values.held)) or "no variables"
        return {"variables": f"none has “{words}”{did_you_mean(words, values.names())} (there are {roots})"}
    changed_names = {Name(root_of(holder), path) for holder, path in map(split_name, changed)}
    shown: dict[str, object] = {}
    alike: Counter[str] = Counter()
    left_out: Counter[str] = Counter()
    for name in sorted(_roots_in_turn(found), key=lambda name: name not in changed_names):
        pattern = re.sub(r"\[\d+\]", "[]", str(name))
        alike[pattern] += 1
        if len(shown) < MAX_NAMES and alike[pattern] <= MAX_ALIKE:
            shown[str(name)] = _in_short(found[name])
        else:
            left_out[name.root] += 1
    more = listed(f"{count} in {root}" for root, count in left_out.most_common())
    return {"variables": shown, "left_out": more and f"{more}. Add a word"}


def _matching(values: Values, words: list[str]) -> dict[Name, list[Scalar]]:
    """A holder is listed under the first of its roots that gives a name with those words."""
    found = defaultdict(list)
    for holder, held in values.held.items():
        for path, value in held.items():
            for name in (Name(root, path) for root in values.roots_of(holder)):
                if all(word in str(name).casefold() for word in words):
                    found[name].append(value)
                    break
    return found


def _roots_in_turn(names: Iterable[Name]) -> list[Name]:
    """Takes a name of each root in turn, the shallowest first, so that one big table crowds out no other."""
    by_root = defaultdict(list)
    for name in sorted(names, key=lambda name: len(keys_of(name.path))):
        by_root[name.root].append(name)
    return [name for turn in zip_longest(*by_root.values()) for name in turn if name]


def _in_short(of_holders: list[Scalar]) -> object:
    first = list(map(shortened, of_holders[:MAX_HOLDERS]))
    if len(of_holders) > MAX_HOLDERS:
        return [*first, f"and {len(of_holders) - MAX_HOLDERS} more"]
    return first if len(first) > 1 else first[0]
