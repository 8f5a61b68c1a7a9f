"""Gives the paths that a copy's files spell out the letter case of the files that they mean.

The sweep reports them from the project itself. A script must be loaded under its own name, or its class
would be declared twice.
"""

import re
from collections.abc import Mapping

from playgoblin.project.godot.files import is_games_own
from playgoblin.project.godot.mentions import Mentions
from playgoblin.project.godot.model import RESOURCES, GodotProject

_SWEPT = (".gd", ".godot", *RESOURCES)
# Not by the model's mentions, which go by an ext_resource's uid. A first import goes by its path.
_WHOLE_PATH = re.compile(r"""res://(?<=["'*]res://)[^"'\\\n]+(?=\\?["'])""")


def with_true_letter_case(project: GodotProject, texts: Mapping[str, str]) -> dict[str, str]:
    real_address = Mentions(project).real_address
    return {
        address: _WHOLE_PATH.sub(lambda found: real_address(found[0]) or found[0], text)
        if address.endswith(_SWEPT) and is_games_own(address)
        else text
        for address, text in texts.items()
    }
