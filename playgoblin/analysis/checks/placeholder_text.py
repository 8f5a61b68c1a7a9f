"""Text is on screen that no player was meant to read: filler, a key, or a value that was not filled in."""

import re
from collections.abc import Iterator

from playgoblin.analysis.checks.base import Check, Sighting, recorded
from playgoblin.analysis.derived.errors import normalise
from playgoblin.analysis.derived.words import one_line
from playgoblin.config import Config
from playgoblin.protocol.events import Event, Text
from playgoblin.protocol.run import Run

_FILLER = re.compile(
    r"\b(lorem|dolor sit amet|fixme|placeholder)\b|\btodo (add|fix|write|replace|remove|change)\b"
    r"|^\W*(tbd|new text|text block|sample text|(your )?text (goes )?here|insert text\b.*)\W*$",
    re.IGNORECASE,
)
_PERHAPS_FILLER = re.compile(r"\bTBD\b|^Button$|^Todo: [a-zA-Z]|(?i:text here)\W*$")
"""Each also has an honest use: a release date, a heading, a quest log, a prompt."""
_UNFILLED = re.compile(
    r"<null>|<(Freed Object|\w+#-?\d+)>|\[object \w+\]|\bNaN\b|(^|[:=/$x] ?)(-?nan|undefined)\b(?! [a-z])"
    r"|(?<![\w%])%[-+0]?\d*(\.\d+)?[sdf](?![A-Za-z])|\{(0|[a-z][a-z_]+\w*)\}|\ufffd"
)
_LIKE_A_KEY = re.compile(r"[A-Z][A-Z0-9]+(_[A-Z0-9]+)+")
_TODO_NOTE = re.compile(r"\b(TODO|todo) ?(:|\(| -) ?[a-zA-Z]|(?i:[\[<]todo[\]>])")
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
        # A protocol 1 writer logs only the text that it suspects.
        suspected = _PERHAPS_FILLER.search(text) or (
            run.start.protocol == 1 and "todo" not in text.casefold()
        )
        if wrong := _wrong(event, text):
            yield wrong
        elif sure or (suspected and not _SPANISH_OR_PORTUGUESE.search(text)):
            yield Sighting(
                severity="medium",
                title=f"Placeholder text on screen: “{one_line(text, 70)}”",
                detail=f"Shown by {event.data.path}." if event.data.path else "",
                events=[event],
                key=text.casefold(),
                proven=sure,
            )


def _wrong(event: Event[Text], text: str) -> Sighting | None:
    shown, unfilled = event.data, _UNFILLED.search(text)
    if shown.like_key or _LIKE_A_KEY.fullmatch(text):
        title, key = "A translation key is on screen", text
        cause = "It has no translation." if shown.like_key else "It looks like a key, but may be a style."
    elif shown.no_glyph:
        title, key = "A font lacks letters of a text", f"glyphs|{shown.path}"
        cause = f"Its font has no {' '.join(shown.no_glyph[:20])}."
    elif unfilled:
        title, key = "A value is not filled in", normalise(text).casefold()
        cause = f"It holds {unfilled[0].strip(':=/$x ')}."
    else:
        return None
    return Sighting(
        severity="medium",
        title=f"{title}: “{one_line(text, 70)}”",
        detail=f"Shown by {shown.path}. {cause}" if shown.path else cause,
        events=[event],
        key=key,
        proven=bool(shown.like_key or shown.no_glyph or unfilled),
    )


def _is_todo_note(text: str, spanish_game: bool) -> bool:
    """Whether the text is a TODO note.

    In Spanish and Portuguese, "todo" means "all", and menus set it in capitals too.
    """
    if _SPANISH_OR_PORTUGUESE.search(text):
        return text.startswith("TODO:") and not text.isupper()
    if _TODO_NOTE.search(text):
        return True
    stands_out = re.search(r"\bTODO\b", text) and (not text.isupper() or text.strip(".:") == "TODO")
    return bool(stands_out) and not spanish_game


CHECK = Check("placeholder_text", "Placeholder text", find, (recorded("the text on screen", Text),))
