"""Lets the writer in the page read the variables of modules and closures, with no change to a script.

A function that the debugger makes within a scope sees that scope's variables for good. So the debugger is
needed once for each scope, and not for each reading. Conditions of breakpoints do that without a pause.
"""

import json
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from playwright.sync_api import CDPSession, Error

from playgoblin.engines.web.scripts import PageScripts
from playgoblin.project.web.declarations import Closure, Declarations, Point
from playgoblin.variables.triggers import parse_trigger

MAX_CLOSURES = 300
"""Of one script. Each costs a few milliseconds as the page loads."""


class ScopeOpener:
    def __init__(self, devtools: CDPSession, scripts: PageScripts, triggers: Collection[str]) -> None:
        """Call it before the page loads. `triggers` are such words as "call Shop.buy"."""
        self._devtools, self._scripts, self._triggers = devtools, scripts, triggers
        self._parsed: dict[str, dict[str, Any]] = {}
        self._scopes = 0
        devtools.on("Debugger.scriptParsed", self._on_parsed)
        devtools.on("Debugger.paused", self._on_pause)
        devtools.send("Debugger.enable", {"maxScriptsCacheSize": 0})
        devtools.send("Debugger.setBlackboxPatterns", {"patterns": [], "skipAnonymous": True})
        devtools.send("Debugger.setInstrumentationBreakpoint", {"instrumentation": "beforeScriptExecution"})

    def _on_parsed(self, script: dict[str, Any]) -> None:
        if script["url"]:
            self._parsed[script["scriptId"]] = script

    def _on_pause(self, pause: dict[str, Any]) -> None:
        with suppress(Error):  # The page is gone.
            try:
                if script := self._parsed.pop(pause.get("data", {}).get("scriptId"), None):
                    self._open(script, _place(pause["callFrames"][0]["location"]))
                # A condition is true only once the page has no more use for it.
                for spent in pause.get("hitBreakpoints", ()):
                    self._devtools.send("Debugger.removeBreakpoint", {"breakpointId": spent})
            finally:
                self._devtools.send("Debugger.resume")

    def _open(self, script: dict[str, Any], first_place: Point) -> None:
        """Opens the scopes of a script that is about to run."""

        def text() -> str:
            source = self._devtools.send("Debugger.getScriptSource", {"scriptId": script["scriptId"]})
            return str(source["scriptSource"])

        declared = self._scripts.declarations(script["url"], script["hash"], text)
        if declared == Declarations():
            return
        top = self._opening(declared.variables)
        known = {"globals": declared.globals, "fields": declared.fields, "classes": declared.classes}
        is_cut = len(declared.closures) > MAX_CLOSURES
        expression = f"__goblin.declare({json.dumps(known | {'isCut': is_cut})}), __goblin.openScope({top})"
        # One place takes one breakpoint, and the first to be set there would keep the others out.
        conditions: dict[Point, list[str]] = {first_place: [f"({expression})"]}
        for point, condition in self._conditions(declared, top, is_module=script.get("isModule", False)):
            if place := self._first_stop(script, point):
                conditions.setdefault(place, []).append(condition)
        for place, parts in conditions.items():
            stop = {"location": _location(script, place), "condition": f"[{','.join(parts)}].every(Boolean)"}
            self._devtools.send("Debugger.setBreakpoint", stop)

    def _conditions(self, declared: Declarations, top: str, *, is_module: bool) -> list[tuple[Point, str]]:
        """What to run where. A variable that no inner function uses can be had only as its scope ends."""
        found = [(declared.end, f"__goblin.openScope({top})")] if is_module else []
        for closure in declared.closures[:MAX_CLOSURES]:
            found += self._closure_conditions(closure)
        for words in self._triggers:
            found += _trigger_conditions(declared, words)
        return found

    def _closure_conditions(self, closure: Closure) -> list[tuple[Point, str]]:
        opening = self._opening(closure.variables)
        found = [(closure.start, f"__goblin.enterClosure({opening}, {json.dumps(closure.keeps_state)})")]
        if closure.end:
            found.append((closure.end, f"__goblin.leaveClosure({opening})"))
        return found

    def _opening(self, variables: dict[str, str]) -> str:
        """A new scope's number and a reader for each of its variables, as arguments in JavaScript."""
        self._scopes += 1
        readers = ",".join(f"[{json.dumps(name)},()=>{built}]" for name, built in variables.items())
        return f"{self._scopes},[{readers}]"

    def _first_stop(self, script: dict[str, Any], point: Point) -> Point | None:
        """The first place from there on, in the same function, at which V8 can stop."""
        row, column = point
        start = (script["startLine"] + row, column if row else script["startColumn"] + column)
        asked = {"start": _location(script, start), "restrictToFunction": True}
        stops = self._devtools.send("Debugger.getPossibleBreakpoints", asked)["locations"]
        return _place(stops[0]) if stops else None


def _trigger_conditions(declared: Declarations, words: str) -> list[tuple[Point, str]]:
    """Only the page can tell whether a method that another class defines is called on the one named."""
    call = parse_trigger(words)
    owner, name = call.function
    certain = declared.functions.get(call.subject, [])
    always = f"__goblin.trigger({json.dumps(words)})"
    if_on_owner = f"__goblin.triggerOn({json.dumps(words)}, {json.dumps(owner)}, () => this)"
    return [
        (start, always if start in certain else if_on_owner) for start in declared.functions.get(name, ())
    ]


def _place(location: dict[str, Any]) -> Point:
    return location["lineNumber"], location["columnNumber"]


def _location(script: dict[str, Any], place: Point) -> dict[str, Any]:
    return {"scriptId": script["scriptId"], "lineNumber": place[0], "columnNumber": place[1]}
