"""Finds the values that a text beside them names as secrets, as in ["password", "x"]."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from playgoblin.protocol.secret_names import Secrecy, secrecy_of_label

_LABEL_FIELDS = ("name", "key")
_LABELLED_STEP = re.compile(r"\[([1-9]\d{0,8})\]|(?<![^.])value\b")
_LABEL_ENDS = ("]", *_LABEL_FIELDS)

HeldAt = Callable[[str], Iterable[object]]
"""Gives the values that one holder has had at a path."""


def secrecy_by_labels(path: str, held_at: HeldAt) -> Secrecy:
    texts = (text for label in _label_paths(path) for text in held_at(label) if isinstance(text, str))
    return max(map(secrecy_of_label, texts), default=Secrecy.NONE)


def _label_paths(path: str) -> Iterator[str]:
    """Yields the path of the item before each item on the way, and of the fields beside each `value`."""
    for step in _LABELLED_STEP.finditer(path):
        start = path[: step.start()]
        if step[1]:
            yield f"{start}[{int(step[1]) - 1}]"
        else:
            yield from (start + field for field in _LABEL_FIELDS)


class Labels:
    """Remembers the labels of one run, since a later change has the value without its label."""

    def __init__(self) -> None:
        self._texts: dict[str, dict[str, str]] = {}
        """Those that name a secret, by holder and path."""

    def labelled_in(self, holder: str, changed: Mapping[str, object]) -> dict[str, Secrecy]:
        """Takes a holder's next change, and returns the secrecy of each path that has such a label."""
        for path, value in changed.items():
            if isinstance(value, str) and path.endswith(_LABEL_ENDS) and secrecy_of_label(value):
                self._texts.setdefault(holder, {})[path] = value
            elif holder in self._texts:
                self._texts[holder].pop(path, None)
        if not (texts := self._texts.get(holder)):
            return {}
        return {path: secrecy_by_labels(path, lambda label: [texts.get(label)]) for path in changed}
