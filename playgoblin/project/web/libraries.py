"""Tells a library's files from the game's own."""

import re

_LIBRARY = re.compile(
    r"(^|/)(node_modules|bower_components|libs?|vendors?|third[_-]?party|webpack)/|\.min\.js$|^vite/|\0"
    r"|(^|/)(phaser|pixi|three|babylon|howler|matter|cannon|gsap|jquery|tween|stats|dat\.gui)"
    r"([-.](v?\d+|module|esm|core|cjs|umd|legacy|build|max|arcade|physics|split|webgpu))*\.m?js$",
    re.IGNORECASE,
)
_INSTALLED = re.compile(r"(^|/)(node_modules|webpack)/|^vite/|\0")
_HOLDS_A_LIBRARY = re.compile(
    r"phaser\.io|pixijs\.com|__THREE_DEVTOOLS__|WebAssembly\.instantiate|react\.element"
)


def is_library(name: str) -> bool:
    return bool(_LIBRARY.search(name))


def holds_a_library(text: str) -> bool:
    return bool(_HOLDS_A_LIBRARY.search(text))


def is_foreign_source(file: str) -> bool:
    """Whether a source map's file is a library's. A game's own sources often have a folder named lib."""
    return bool(_INSTALLED.search(file) or _LIBRARY.search(file.rpartition("/")[2]))
