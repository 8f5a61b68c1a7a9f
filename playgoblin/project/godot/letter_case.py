"""Gives the paths that a copy's files spell out the letter case of the files that they mean.

The sweep reports them from the project itself. A script must be loaded under its own name, or its class
would be declared twice.
"""

import re
from pathlib import Path

from playgoblin.project.godot.files import NOT_THE_GAMES_CODE, address_of, project_files

_SWEPT = (".gd", ".tscn", ".tres", ".godot")
_WHOLE_PATH = re.compile(r"""(?<=["'*])res://[^"'\\\n]+(?=\\?["'])""")


def correct_letter_case(copy: Path) -> None:
    files = {address_of(copy, path): path for path in project_files(copy)}
    by_folded = {address.casefold(): address for address in files}

    def corrected(found: re.Match[str]) -> str:
        real = by_folded.get(found[0].casefold(), found[0])
        return (
            real if real != found[0] and not (copy / found[0].removeprefix("res://")).exists() else found[0]
        )

    for address, path in files.items():
        if path.suffix in _SWEPT and NOT_THE_GAMES_CODE.isdisjoint(address.split("/")):
            text = path.read_bytes().decode("utf-8", "surrogateescape")
            if (changed := _WHOLE_PATH.sub(corrected, text)) != text:
                path.write_bytes(changed.encode("utf-8", "surrogateescape"))
