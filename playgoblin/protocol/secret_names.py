"""Tells from a name, in code or on a command line, whether its value is a secret."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

HIDDEN = "[hidden]"
LEAST_SECRET = 8


class Secrecy(IntEnum):
    NONE = 0
    POSSIBLE = 1
    """Such as `key` or `secret_door`: only a value that looks made by a machine is a secret."""
    LIKELY = 2
    """Such as `token`, which is also a piece in a game: any long value without spaces is a secret."""
    CERTAIN = 3


_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PASSWORD = r"pass_?(?:word|wd|phrase|code)|credential|api_?key"
_OF_A_SERVICE = (
    r"(?:api|app|access|admin|auth|aws|client|crypto|db|encrypt|encryption|ftp|licen[cs]e|login|mail|master"
    r"|private|secret|server|service|session|signing|smtp|user)"
)
_CERTAIN = re.compile(
    rf"(?:{_PASSWORD}|secret|(?:^|_)(?:pwd|dsn)|authorization|{_OF_A_SERVICE}_?(?:key|pass|pw|token))s?$"
)
_LIKELY = re.compile(rf"token$|(?:^|_)(?:pass|pw|jwt|bearer|salt)$|webhook|{_PASSWORD}")
_POSSIBLE = re.compile(r"token|secret|(?:^|_)(?:key|pass|auth|pat|pin|signature|cookie)s?(?:_|$)")
_PASSWORD_LABEL = re.compile(rf"(?:{_PASSWORD}|(?:^|_)pwd|authorization)s?$")
_FLAG = re.compile(r"(?:--?|\+)?[A-Za-z][\w.-]{0,64}")
_MADE_BY_A_MACHINE = re.compile(r"\d\D*\d\D*\d|[a-z]\d+[a-z]+\d|(?:[A-Z][a-z\d]?){5}[a-z]")


@lru_cache(4096)
def secrecy_of(name: str) -> Secrecy:
    """Says how surely a name is a secret's. `apiKey`, `API_KEY` and `x-api-key` are alike."""
    words = _words_of(name)
    levels = ((_CERTAIN, Secrecy.CERTAIN), (_LIKELY, Secrecy.LIKELY), (_POSSIBLE, Secrecy.POSSIBLE))
    return next((level for pattern, level in levels if pattern.search(words)), Secrecy.NONE)


@lru_cache(4096)
def secrecy_of_variable(name: str) -> Secrecy:
    """Says how surely a variable holds a secret.

    What a `password_field` holds is a password, however short. A short `token` is a piece in a game.
    """
    secrecy = secrecy_of(name)
    is_token = "token" in name.lower() and not re.search(_PASSWORD, name.lower())
    return Secrecy.CERTAIN if secrecy == Secrecy.LIKELY and not is_token else secrecy


@lru_cache(4096)
def secrecy_of_label(text: str) -> Secrecy:
    """Says how surely a text names the value beside it as a secret.

    It may be only an entry of a list, such as ["salt", "pepper"], so few words are taken for certain.
    """
    if not _FLAG.fullmatch(text.rstrip(":= ").replace(" ", "_", 1)):
        return Secrecy.NONE
    if _PASSWORD_LABEL.search(_words_of(text)):
        return Secrecy.CERTAIN
    return min(secrecy_of(text), Secrecy.POSSIBLE)


def names_a_count(name: str) -> bool:
    """Whether a number of this name counts things, as `secrets` and `master_keys` do."""
    words = _words_of(name)
    return words.endswith(("secrets", "keys", "tokens")) and not re.search(_PASSWORD, words)


def _words_of(name: str) -> str:
    return "_".join(_WORD.findall(name)).lower()


def is_secret(value: str, secrecy: Secrecy) -> bool:
    if secrecy == Secrecy.CERTAIN:
        return bool(value.strip())
    if not secrecy or len(value) < LEAST_SECRET or value.startswith(("res://", "user://", "uid://")):
        return False
    if any(len(line.split()) > 1 for line in value.splitlines()):
        return False
    return secrecy == Secrecy.LIKELY or bool(_MADE_BY_A_MACHINE.search(value[:200]))


def secret_args(args: Sequence[str]) -> dict[int, str]:
    """By its index, the secret in each argument that is `--flag=VALUE` or follows `--flag`."""
    found = {}
    for index, (before, arg) in enumerate(zip(["", *args], args, strict=False)):
        name, equals, value = arg.partition("=")
        follows_a_flag = before.startswith(("-", "+")) and not arg.startswith("--")
        if follows_a_flag and _is_flags_secret(before, arg):
            found[index] = arg
        elif equals and _is_flags_secret(name, value):
            found[index] = value
    return found


def _is_flags_secret(flag: str, value: str) -> bool:
    secrecy = secrecy_of(flag) if _FLAG.fullmatch(flag) else Secrecy.NONE
    # A replay gets it back, so even a short token is better hidden.
    is_token = flag.lower().endswith(("token", "pass"))
    return is_secret(value, Secrecy.CERTAIN if secrecy == Secrecy.LIKELY and is_token else secrecy)
