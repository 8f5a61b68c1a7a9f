"""Filler text is on screen."""

import re
from collections.abc import Iterator

from playgoblin.checks.base import Check, Sighting, recorded
from playgoblin.config import Config
from playgoblin.derived.words import one_line
from playgoblin.runfolder.events import Text
from playgoblin.runfolder.run import Run

_FILLER = re.compile(
    r"\b(lorem ipsum|dolor sit amet|fixme|placeholder|(?-i:TBD))\b"
    r"|^\W*(new text|text block|sample text|(\w+ ){0,2}text (goes )?here|insert text)\W*$",
    re.IGNORECASE,
)
_TODO_NOTE = re.compile(r"\btodo ?(:|\(| -) ?[a-z]|[\[<]todo[\]>]", re.IGNORECASE)
_SPANISH_OR_PORTUGUESE = re.compile(
    r"[¡¿ñáéíóúãõç]|\b(el|la|los|las|lo|de|del|que|es|en|por|para|con|una?|bien|mundo|listo|nada|vender|comprar"
    r"|jugar|jogar|salir|sair|opciones|volver|continuar|guardar|ajustes)\b",
    re.IGNORECASE,
)


def find(run: Run, config: Config) -> Iterator[Sighting]:
    texts = run.of(Text)
    spanish_game = sum(bool(_SPANISH_OR_PORTUGUESE.search(event.detail)) for event in texts) > len(texts) / 5
    for event in texts:
        text = " ".join(event.detail.split())
        own_word = any(word.casefold() in text.casefold() for word in config.checks.placeholder_words)
        sure = own_word or bool(_FILLER.search(text)) or _is_todo_note(text, spanish_game)
        # "Button" is an editor's default, but also a heading in a list of controls.
        if sure or text == "Button":
            yield Sighting(
                severity="medium",
                title=f"Placeholder text on screen: “{one_line(text, 70)}”",
                detail=f"Shown by {event.data.path}." if event.data.path else "",
                events=[event],
                key=text.casefold(),
                proven=sure,
            )


def _is_todo_note(text: str, spanish_game: bool) -> bool:
    """In Spanish and Portuguese, "todo" means "all", and menus set it in capitals too."""
    if _SPANISH_OR_PORTUGUESE.search(text):
        return text.startswith("TODO:") and not text.isupper()
    if _TODO_NOTE.search(text):
        return True
    stands_out = re.search(r"\bTODO\b", text) and (not text.isupper() or text.strip(".:") == "TODO")
    return bool(stands_out) and not spanish_game


CHECK = Check("placeholder_text", "Placeholder text", find, (recorded("the text on screen", Text),))
