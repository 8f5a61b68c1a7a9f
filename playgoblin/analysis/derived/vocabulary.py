"""What the words in the name of a button or an action suggest that it does."""

import re
from enum import IntEnum
from functools import lru_cache

from playgoblin.analysis.derived.words import short_name
from playgoblin.protocol.messages import Button


@lru_cache(4096)
def words(name: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return tuple(re.findall(r"\d+|[^\W\d_]+", spaced.lower()))


def _set(names: str) -> frozenset[str]:
    return frozenset(words(names))


QUITS = _set("quit exit desktop salir sair quitter beenden esci выход выйти")
DESTROYS = _set("delete erase wipe remove uninstall borrar supprimer löschen удалить")
EMPTIES = _set("reset clear")
SPENDS = _set("buy purchase checkout pay comprar acheter kaufen купить")
SPENDS_MONEY = _set("subscribe donate")
LINKS = _set("wishlist discord website twitter patreon github")
SENDS = _set("steam submit upload share send")
SIGNS_IN = _set("login register signup signin logout")
LEAVES_UNSPACED = re.compile(r"退出|終了|종료|[$€£] ?\d+[.,]\d\d")
HARMS_UNSPACED = re.compile(f"{LEAVES_UNSPACED.pattern}|删除|购买|削除|購入|삭제|구매")
NO_PART_OF_PLAY = _set(
    "close debug dbg dev cheat noclip god console editor fullscreen screenshot capture cursor"
)

RESUMES = _set("resume continue unpause")
RESTARTS = _set("restart retry respawn checkpoint")
RESCUES = _set("reset restart respawn retry unstuck")
PAUSES = _set("pause menu cancel escape esc")
OF_THE_WHOLE_GAME = _set("ui open show toggle game main title options settings back return to key button")
LOOKS = _set("look camera cam aim zoom pan scroll page select menu")
ACCEPTS = _set("accept confirm interact use talk continue next advance skip start ok")
APPLIES = _set("apply save confirm aplicar guardar appliquer speichern")
AGREES = _set("yes confirm ok sure sí si oui ja sim да")
TO_TITLE = _set("menu title")
BEGINS = _set("start play new begin again restart jugar jouer spielen jogar играть")
STARTS_OVER = _set("again restart retry replay")
STARTS = RESUMES | BEGINS | _set("retry level stage go respawn next skip")
ANEW = _set("new nuevo nueva nouvelle neues novo новая")
SAVES = _set("save guardar sauvegarder speichern salvar сохранить")
LOADS = _set("load continue cargar charger laden carregar загрузить")
HEALTH = _set("health hp life lives hitpoints vida vie leben здоровье")
SECRET = _set("secret hidden fake illusion illusory")
BACK = _set("back return cancel volver voltar retour zurück indietro назад")
GOES_BACK = BACK | _set("close ok done no x apply")
_CLOSING_SIGNS = frozenset("\u00d7\u2715\u2716\u2717\u2718\u274c\u2190")
"""Crosses, and an arrow to the left."""


class Leads(IntEnum):
    """Where a button probably leads. Those that leave a screen for longest come last."""

    NOWHERE = 0
    BACK = 1
    TO_TITLE = 2
    INTO_PLAY = 3


def words_of(button: Button) -> set[str]:
    return {*words(button.label), *words(short_name(button.path))}


def leads(button: Button) -> Leads:
    if TO_TITLE.intersection(words(button.label)):
        return Leads.TO_TITLE
    if button.label.strip() in _CLOSING_SIGNS:
        return Leads.BACK
    names = words_of(button)
    return Leads.INTO_PLAY if names & STARTS else Leads.BACK if names & GOES_BACK else Leads.NOWHERE
