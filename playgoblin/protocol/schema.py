"""The strict form of a protocol 2 line, and its JSON Schema. `python -m` on this module prints it."""

import json
from typing import Annotated, Any

import msgspec

from playgoblin.protocol.events import DATA_TYPES, MAX_SECONDS, Position


class StrictLine(msgspec.Struct, forbid_unknown_fields=True):
    """One line of events.jsonl."""

    seq: Annotated[int, msgspec.Meta(ge=1, le=2**53)]
    t: Annotated[float, msgspec.Meta(ge=-MAX_SECONDS, le=MAX_SECONDS)]
    type: Annotated[str, msgspec.Meta(min_length=1)]
    detail: str = ""
    pos: Position | msgspec.UnsetType = msgspec.UNSET
    data: Any = msgspec.UNSET


def json_schema() -> dict[str, Any]:
    (line, *datas), definitions = msgspec.json.schema_components([StrictLine, *DATA_TYPES.values()])
    rules = []
    for (name, kind), data in zip(DATA_TYPES.items(), datas, strict=True):
        needs_data = any(field.required for field in msgspec.structs.fields(kind))
        required = ["pos"] if kind.NEEDS_POS else []
        if needs_data:
            required.append("data")
        rules.append(
            {
                "if": {"properties": {"type": {"const": name}}},
                "then": {"properties": {"data": data}, "required": required},
            }
        )
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "PlayGoblin protocol 2 event",
        **line,
        "allOf": rules,
        "$defs": definitions,
    }


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=1))
