"""The files of a game that may be edited. An edit of a file that the game never loads would prove nothing."""

from dataclasses import dataclass
from pathlib import Path

from tree_sitter import Node, Parser

from playgoblin.engines.target import files_of_build
from playgoblin.project.build_sources import blanked
from playgoblin.project.godot.files import PROJECT_FILE, is_games_own
from playgoblin.project.godot.model import GodotProject, decoded
from playgoblin.project.godot.reach.reachability import Reachability
from playgoblin.project.godot.resources import TextResource
from playgoblin.project.godot.scripts import Script
from playgoblin.project.web.folder import PAGES, SCRIPTS, inline_spans
from playgoblin.project.web.libraries import is_library
from playgoblin.project.web.syntax import JAVASCRIPT

PAGE = "index.html"


@dataclass
class GodotSources:
    project: GodotProject
    scripts: list[Script]
    scenes: list[TextResource]


@dataclass
class WebSources:
    texts: dict[str, str]
    """The page and all that it loads, with libraries."""
    scripts: dict[str, Node]
    """The game's own, whose nodes count in characters."""


def sources_of(game: Path) -> GodotSources | WebSources:
    return _godot_sources(game) if (game / PROJECT_FILE).is_file() else _web_sources(game)


def nodes_in(root: Node) -> list[Node]:
    found, waiting = [], [root]
    while waiting:
        found.append(node := waiting.pop())
        waiting += reversed(node.named_children)
    return found


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def _godot_sources(game: Path) -> GodotSources:
    project = GodotProject.read(game)
    used = sorted(name for name in Reachability(project).used if is_games_own(name))
    scripts = (project.script(name) for name in used if name.endswith(".gd"))
    scenes = [project.resource(name) for name in used if name.endswith(".tscn")]
    return GodotSources(project, [script for script in scripts if script and not script.unread], scenes)


def _web_sources(game: Path) -> WebSources:
    others = {path.relative_to(game).as_posix(): path for path in files_of_build(game, SCRIPTS)}
    texts = {PAGE: decoded((game / PAGE).read_bytes())}
    while named := [name for name in others if any(Path(name).name in text for text in texts.values())]:
        texts |= {name: decoded(others.pop(name).read_bytes()) for name in named}
    own = {name: _code_in(name, text) for name, text in texts.items() if not is_library(name)}
    parser = Parser(JAVASCRIPT)
    trees = {name: parser.parse(code.encode("ascii", "replace")).root_node for name, code in own.items()}
    return WebSources(texts, {name: root for name, root in trees.items() if not root.has_error})


def _code_in(file: str, text: str) -> str:
    if not file.endswith(PAGES):
        return text
    edges = [0, *(edge for span in inline_spans(text) for edge in span), len(text)]
    return blanked(text, zip(edges[::2], edges[1::2], strict=True))
