"""From the names that people give to actions, keys and buttons, to the protocol's inputs."""

import re
from collections.abc import Sequence
from string import ascii_uppercase, digits

from playgoblin.errors import StepError
from playgoblin.protocol.messages import Binding
from playgoblin.session.looking import hint_for, listed
from playgoblin.variables.captions import squeezed

_NAME = re.compile(r"\s*axis:\d+[+-]|[^+]+")
"""One name of a chord."""
_MODIFIERS = ("key:Shift", "key:Ctrl", "key:Alt", "key:Meta")
"""In the order in which a shortcut's name has them."""
_SIGNS = {
    " ": "Space",
    "\n": "Enter",
    "\t": "Tab",
    "-": "Minus",
    "+": "Plus",
    "=": "Equal",
    ",": "Comma",
    ".": "Period",
    "/": "Slash",
    "\\": "BackSlash",
    ";": "Semicolon",
    "'": "Apostrophe",
    "[": "BracketLeft",
    "]": "BracketRight",
    "`": "QuoteLeft",
}
_KEYS = (
    *ascii_uppercase,
    *digits,
    *_SIGNS.values(),
    *("Left", "Right", "Up", "Down", "Escape", "Backspace", "Delete", "Insert", "Home", "End"),
    *("PageUp", "PageDown", "Shift", "Ctrl", "Alt", "Meta", "CapsLock", "Pause", "Print", "Menu"),
    *(f"F{number}" for number in range(1, 13)),
    *(f"Kp {name}" for name in (*digits, "Enter", "Add", "Subtract", "Multiply", "Divide", "Period")),
)
_OTHER_SPELLINGS = {"Esc": "Escape", "Return": "Enter", "Control": "Ctrl", "Del": "Delete", "Cmd": "Meta"}
_OTHER_SPELLINGS |= {f"Arrow{way}": way for way in ("Left", "Right", "Up", "Down")}
_PAD_BUTTONS = (
    *("a", "b", "x", "y", "back", "guide", "start", "left_stick", "right_stick", "lb", "rb"),
    *("up", "down", "left", "right"),
)
"""In SDL's order."""
_INPUTS = {
    **{key: f"key:{key}" for key in _KEYS},
    **{other: f"key:{key}" for other, key in (_OTHER_SPELLINGS | _SIGNS).items()},
    **{f"mouse:{name}": f"mouse:{name}" for name in ("left", "right", "middle", "wheel_up", "wheel_down")},
    **{f"pad:{name}": f"pad:{number}" for number, name in enumerate(_PAD_BUTTONS)},
}
_BY_SQUEEZED_NAME = {squeezed(name): input_name for name, input_name in _INPUTS.items() if name.strip()}


def inputs_named(chord: str, bindings: Sequence[Binding], *, knows_all_keys: bool = True) -> list[str]:
    """Gives the inputs of "jump", "Ctrl+S" or "right+jump". Raises StepError for a name that is unknown.

    Without `knows_all_keys`, such a name is taken for a key, and left to the engine.
    """
    is_one_name = chord in _INPUTS or any(binding.action == chord for binding in bindings)
    names = [chord] if is_one_name else [name.strip() for name in _NAME.findall(chord) if name.strip()]
    if not names:
        raise StepError("name an action, a key or a button")
    inputs = []
    for name in names:
        found = _input_named(name, bindings)
        if not found and knows_all_keys:
            raise _unknown(name, bindings)
        inputs.append(found or f"key:{name}")
    return list(dict.fromkeys(inputs))


def as_shortcut(inputs: Sequence[str]) -> list[str]:
    """Marks the keys of a chord with its modifiers, without which an engine sees no shortcut."""
    modifiers = [name for name in _MODIFIERS if name in inputs]
    prefix = "key:" + "".join(f"{name.removeprefix('key:')}+" for name in modifiers)
    return modifiers + [name.replace("key:", prefix, 1) for name in inputs if name not in modifiers]


def inputs_for_letter(letter: str, *, has_characters: bool) -> list[str]:
    """Gives what types it. A writer that has no characters has only the keys of a US keyboard."""
    if has_characters and letter.isprintable():
        return [f"char:{letter}"]
    if key := _INPUTS.get(letter.upper()):
        return ["key:Shift", key] if letter.isupper() else [key]
    raise StepError(f"this engine's writer cannot type {letter!r}")


def _input_named(name: str, bindings: Sequence[Binding]) -> str | None:
    """A key that is spelled as the engine spells it comes first: "Left" is a key, "left" may be an action."""
    if name in _KEYS or re.fullmatch(r"key:.+|pad:\d+|axis:\d+[+-]", name):
        return _INPUTS.get(name, name)
    action, key = name.removeprefix("action:"), _BY_SQUEEZED_NAME.get(squeezed(name)) or _INPUTS.get(name)
    named = [binding for binding in bindings if binding.action == action]
    if not (named or key):
        named = [binding for binding in bindings if squeezed(binding.action) == squeezed(action)]
    if not named or key in named[0].inputs:
        return key
    if not named[0].all_inputs:
        raise StepError(f"the action “{named[0].action}” has no key or button that the bot can press")
    return named[0].all_inputs[0]


def _unknown(name: str, bindings: Sequence[Binding]) -> StepError:
    actions = [binding.action for binding in bindings if not binding.action.startswith("key ")]
    hint = hint_for(name, [*actions, *_INPUTS])
    known = f"Its actions are {listed(actions)}" if actions else "It names no actions"
    return StepError(f"the game has no action, key or button “{name}”.{hint} {known}")
