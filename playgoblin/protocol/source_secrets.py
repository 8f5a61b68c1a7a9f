"""Hides the literals that source code gives to a name of a secret, and leaves the code around them.

An excerpt may be GDScript, C#, C++, JavaScript or HTML, and need not parse. So this reads only tokens and
brackets, which they share: a name sets a secrecy, and that holds until the end of what is assigned to it.
It lies here and not in `project/`, since it also cleans the stored excerpts of a game that is not at hand.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from playgoblin.protocol.secret_names import HIDDEN, Secrecy, is_secret, secrecy_of

MAX_NESTING = 3
"""Comments and strings may hold code, which holds strings."""
LONGEST_NAME = 64
LONGEST_KEY = 500
"""So many letters of a string are looked at, to tell whether it is random."""
LEAST_SECRET_DIGITS = 6
TOKENS_TO_A_RETURN = 12
"""How far a getter's `return` may stand from its name."""


def _tokens(comment: str, in_a_string: str) -> re.Pattern[str]:
    """Whatever is never closed runs to its end, so that no text is read twice."""
    return re.compile(
        rf"(?P<comment>(?:{comment})(?P<remark>[^\n]*)|/\*(?P<block>(?s:.*?))(?:\*/|\Z))"
        r'|(?P<string>R"(?P<tag>\w{0,16})\((?P<raw>(?s:.*?))(?:\)(?P=tag)"|\Z)'
        r'|@\$?"(?P<verbatim>(?:""|[^"])*+)"?'
        r"""|(?P<fence>"{3}|'{3}|`)(?P<long>(?s:\\.|.)*?)(?:(?P=fence)|\Z)"""
        rf"""|(?P<quote>["'])(?P<short>(?:\\(?s:.)|(?!(?P=quote)){in_a_string})*+)(?P=quote)?)"""
        r"""|(?P<prefix>(?:[LuUr]|u8|[LuU](?=R")|u8(?=R")|[$&^])(?=R?@?["']))"""
        r"|(?P<number>\d\w*)|(?P<name>\w+)|(?P<sign>=>|->|::|[=!]==?|[<>]=|\?\.|\S)|(?P<newline>\n)"
    )


_GDSCRIPT, _OTHERS = _tokens("#", "(?s:.)"), _tokens(r"//|#(?=[\s#])", ".")
_BODIES = ("remark", "block", "raw", "verbatim", "long", "short")
_OPENS_A_BLOCK = {
    "if",
    "elif",
    "while",
    "for",
    "match",
    "case",
    "func",
    "class",
    "struct",
    "enum",
    "interface",
}
"""After these, a colon or a brace assigns nothing."""
_GOES_ON_AFTER = {"=", "=>", "+", "\\", "?", "|", "&", ".", "%", "(", "[", "{", "<"}
_GOES_ON_BEFORE = {"=", "=>", "+", "?", ":", "|", "&", ".", "{"}
_NAME_IN_QUOTES = re.compile(r"[\w./:-]+")
_COLON = re.compile(r"\s*:")
_RANDOM = re.compile(r"(?=(?:\D*\d){4})(?=.*[A-Za-z])(?=.*[A-Za-z\d]{20})[\w+/=-]{24,}")
"""No name is needed to tell that this is a key."""


@dataclass
class _Bracket:
    opener: str = ""
    inherited: Secrecy = Secrecy.NONE
    """Of the value that the bracket is part of."""
    is_a_list: bool = False
    named: Secrecy = Secrecy.NONE
    """Of the last name, until something is assigned to it."""
    value: Secrecy = Secrecy.NONE
    opens_a_block: bool = False
    angles: int = 0
    """Those of a type such as Map<string, string>, whose comma ends nothing."""

    def end_statement(self) -> None:
        self.named, self.value, self.opens_a_block, self.angles = Secrecy.NONE, Secrecy.NONE, False, 0

    def assign(self) -> None:
        self.value, self.named = max(self.value, self.named), Secrecy.NONE


def hide_assigned_secrets(
    source: str, scrub_words: Callable[[str], str], *, is_gdscript: bool = False
) -> str:
    """No line is added or removed. `scrub_words` is given the comments and the other strings."""
    return _Reading(scrub_words, _GDSCRIPT if is_gdscript else _OTHERS, 0).scrubbed(source)


class _Reading:
    def __init__(self, scrub_words: Callable[[str], str], pattern: re.Pattern[str], nesting: int) -> None:
        self._scrub_words, self._pattern, self._nesting = scrub_words, pattern, nesting
        self._brackets = [_Bracket()]
        self._last = self._before_last = ""
        """Tokens, with a quote in place of any string."""
        self._is_on_a_new_line = False
        self._getter, self._since_getter = Secrecy.NONE, 0

    def scrubbed(self, source: str) -> str:
        return self._pattern.sub(self._read, source)

    def _read(self, token: re.Match[str]) -> str:
        kind, text = token.lastgroup, token[0]
        self._is_on_a_new_line |= kind == "newline"
        if kind in ("newline", "prefix"):
            return text
        if kind == "comment":
            return _with_body(token, self._inside)
        word = '"' if kind == "string" else text
        if self._is_on_a_new_line and not self._goes_on(word):
            self._brackets[-1].end_statement()
        if kind == "string":
            text = _with_body(token, lambda body: self._string(body, token))
        elif kind == "number":
            is_assigned = self._secrecy() == Secrecy.CERTAIN
            text = HIDDEN if is_assigned and len(text) >= LEAST_SECRET_DIGITS else text
        elif kind == "name":
            self._name(text)
        else:
            self._sign(text)
        self._before_last, self._last, self._is_on_a_new_line = self._last, word, False
        self._since_getter += 1
        return text

    def _goes_on(self, word: str) -> bool:
        if word == '"' and self._last in ('"', ":", ","):
            return True
        return self._last in _GOES_ON_AFTER or word in _GOES_ON_BEFORE

    def _secrecy(self) -> Secrecy:
        return max(self._brackets[-1].inherited, self._brackets[-1].value)

    def _name(self, name: str) -> None:
        bracket, secrecy = self._brackets[-1], secrecy_of(name[-LONGEST_NAME:])
        if name in _OPENS_A_BLOCK and not bracket.value:
            bracket.opens_a_block = True
        elif name == "return" and self._since_getter <= TOKENS_TO_A_RETURN:
            bracket.value = min(self._getter, Secrecy.LIKELY)
        elif secrecy:
            self._getter, self._since_getter = secrecy, 0
        bracket.named = secrecy
        if self._last == "define":
            bracket.assign()

    def _string(self, body: str, token: re.Match[str]) -> str:
        bracket = self._brackets[-1]
        is_key = self._last in ("{", ",") and _COLON.match(token.string, token.end())
        if not is_key and (is_secret(body, self._secrecy()) or _RANDOM.fullmatch(body[:LONGEST_KEY])):
            return "\n".join(HIDDEN if line.strip() else line for line in body.split("\n"))
        is_name = len(body) <= LONGEST_NAME and _NAME_IN_QUOTES.fullmatch(body)
        is_only_listed = bracket.is_a_list and not body.startswith("-")
        bracket.named = secrecy_of(body) if is_name and not is_only_listed else Secrecy.NONE
        return self._inside(body)

    def _inside(self, body: str) -> str:
        if self._nesting < MAX_NESTING and any(quote in body for quote in "\"'`"):
            body = _Reading(self._scrub_words, self._pattern, self._nesting + 1).scrubbed(body)
        return "\n".join(map(self._scrub_words, body.split("\n")))

    def _sign(self, sign: str) -> None:
        bracket = self._brackets[-1]
        if sign in "([{":
            self._open(sign)
        elif sign in ")]}":
            self._close()
        elif sign == ":" and bracket.opens_a_block:
            bracket.end_statement()
        elif sign in ("=", ":", "=>", "==", "!=", "===", "!=="):
            bracket.assign()
            bracket.angles = 0
        elif sign in "<>" and bracket.value:
            bracket.angles = max(0, bracket.angles + (1 if sign == "<" else -1))
        elif sign == "," and not bracket.angles:
            # As in `set_value("password", "...")`.
            paired = min(bracket.named, Secrecy.LIKELY) if self._last == '"' else Secrecy.NONE
            bracket.end_statement()
            bracket.value = paired
        elif sign == ";":
            bracket.end_statement()
            bracket.inherited = Secrecy.NONE
        elif sign in (".", "?.", "->"):
            bracket.named = Secrecy.NONE

    def _open(self, sign: str) -> None:
        bracket, secrecy = self._brackets[-1], self._secrecy()
        follows_a_value = self._last.isidentifier() or self._last in (")", "]")
        is_a_list = sign == "[" and self._last in ("=", ":", "(", "+", "|", "?", "in", "or", "else", "return")
        if sign == "[" and follows_a_value and not is_a_list:
            secrecy = Secrecy.NONE  # It looks something up.
        elif sign == "(" and follows_a_value:
            is_method = self._before_last in (".", "?.", "->")
            looks_up = is_method or self._last.lower().startswith("get")
            # As in `set_password("...")`, or C++'s `string password("...")`.
            given = min(bracket.named, Secrecy.LIKELY)
            secrecy = min(max(secrecy, given), Secrecy.POSSIBLE if looks_up else Secrecy.CERTAIN)
            secrecy = max(secrecy, given) if self._last.lower().startswith("set") else secrecy
        elif sign == "{":
            is_code = bracket.opens_a_block or self._last in (")", "=>")
            secrecy = Secrecy.NONE if is_code else max(secrecy, bracket.named)
        self._brackets.append(_Bracket(sign, secrecy, is_a_list))

    def _close(self) -> None:
        if len(self._brackets) == 1:
            self._brackets[0].end_statement()
            return
        inner = self._brackets.pop()
        bracket = self._brackets[-1]
        if inner.opener == "[":  # As in `settings["password"] = `.
            bracket.named = max(bracket.named, inner.named)
        elif inner.opener == "(":
            bracket.named = min(bracket.named, Secrecy.LIKELY)
        elif bracket.opens_a_block:
            bracket.end_statement()


def _with_body(token: re.Match[str], change: Callable[[str], str]) -> str:
    """The comment or string, with what stands between its marks changed."""
    start, end = token.span(next(name for name in _BODIES if token[name] is not None))
    text = token.string
    return text[token.start() : start] + change(text[start:end]) + text[end : token.end()]
