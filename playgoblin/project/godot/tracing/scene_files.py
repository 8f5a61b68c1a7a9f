"""Which exported variables were left empty, since a scene names a file that did not load."""

import re
from collections.abc import Iterable, Iterator

from playgoblin.project.godot.names import Names
from playgoblin.project.godot.scripts import Variable
from playgoblin.protocol.events import Error, Event

_REFERENCE = re.compile(
    r"(res://.+?):\d+ - Parse Error: \[ext_resource\] referenced non-existent resource at: (.+?)\.?"
)


def emptied_variables(names: Names, errors: Iterable[Event[Error]]) -> dict[Variable, str]:
    """For each of them, the file that is missing in the end."""
    references = [
        (found[1], found[2]) for event in errors if (found := _REFERENCE.fullmatch(event.detail[:1000]))
    ]
    lacks = dict(references)
    emptied: dict[Variable, str] = {}
    for scene, file in dict.fromkeys(references):
        missing = file
        for _ in lacks:
            missing = lacks.get(missing, missing)
        emptied |= dict.fromkeys(_variables_set_to(file, scene, names), missing)
    return emptied


def _variables_set_to(file: str, scene: str, names: Names) -> Iterator[Variable]:
    project = names.project
    resource = project.resource(scene)
    for section in resource.sections:
        for name, value in section.properties.items():
            if file not in project.files_in(resource, value):
                continue
            if section.tag == "node":
                owner = names.class_at(project.script_at(scene, section.node_path))
            else:
                owner = names.class_at(project.script_on(resource, section))
            if owner and (found := names.member(owner, name)) and isinstance(found.member, Variable):
                yield found.member
