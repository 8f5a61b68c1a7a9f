"""Finds the node paths and animations that scripts and scenes name, and that the scenes lack."""

import posixpath
from collections.abc import Iterator

from playgoblin.project.godot.scripts import AT_READY, Function, Script
from playgoblin.project.godot.sweep.additions import Additions, Likelihood
from playgoblin.project.godot.sweep.code import SweptCode
from playgoblin.project.godot.sweep.guards import premises
from playgoblin.project.godot.sweep.trees import Gap, PathEnd, Trees
from playgoblin.project.godot.sweep.values import Located
from playgoblin.project.godot.syntax import Call, Member, Name, NodeLookup
from playgoblin.project.swept import Broken
from playgoblin.protocol.events import BrokenReference
from playgoblin.protocol.messages import Inspection, TreeNode

MAX_ANIMATIONS_LISTED = 12

_PLAY = ("play", "play_backwards", "queue")
_ASK_FOR_A_NODE = ("has_node", "get_node_or_null", "find_child")
_CHANGE_ALL_ANIMATIONS = ("add_animation_library", "set_sprite_frames")


class MissingNodes:
    def __init__(self, code: SweptCode, trees: Trees) -> None:
        self._code = code
        self._values = code.values
        self._trees = trees
        self._additions = Additions(code, trees)

    def in_scripts(self) -> Iterator[Broken]:
        for script in self._code.scripts:
            for path, use in self._lookups(script) if self._trees.holders(script.address) else ():
                yield from self._missing(path, use)

    def in_scene(self, scene: str, inspection: Inspection) -> Iterator[Broken]:
        """Those that its exported variables and its animations name."""
        tree, told = self._trees.by_scene[scene], set()
        for node, holder, path in inspection.node_paths:
            if (gap := tree.follow(tree.nodes[node], path).gap) and gap.name not in told:
                told.add(gap.name)
                note = f"The {holder} of {node} names {path}."
                yield gap.name, BrokenReference("node", scene, 0, note, self._doubt_of_holder(holder))

    def animations(self) -> Iterator[Broken]:
        for call, use in self._code.calls:
            if not (call.name in _PLAY and call.owner and call.arguments):
                continue
            name, path = (
                self._values.text(use.at(call.arguments[0])),
                self._values.node_path(use.at(call.owner)),
            )
            if not (name and path) or self._gets_other_frames(path, use):
                continue
            outcomes = self._outcomes(path, use).values()
            players = [outcome.node for of_a_home in outcomes for outcome in of_a_home if outcome.node]
            if players and all(
                player.animations is not None and name not in player.animations for player in players
            ):
                listed = (players[0].animations or ["none"])[:MAX_ANIMATIONS_LISTED]
                yield from self._code.unless_guarded(
                    "animation",
                    name,
                    use,
                    self._code.questions(name, "has_animation"),
                    note=f"{path} has {', '.join(listed)}.",
                    doubt="A script may add it." if self._may_add_animation(name) else "",
                )

    def _lookups(self, script: Script) -> Iterator[tuple[str, Located]]:
        """Each that logs an error if its node is missing, after its path from the script's node."""
        for statement in script.statements:
            for expression in statement.expressions if statement.function.owner is script.top else ():
                if isinstance(expression, NodeLookup) or (
                    isinstance(expression, Call) and expression.name == "get_node"
                ):
                    use = Located(expression, statement)
                    if (path := self._values.node_path(use)) and not self._starts_from_a_gap(use):
                        yield path, use

    def _starts_from_a_gap(self, use: Located) -> bool:
        """In `$Gone.get_node("Child")`, the fault is the first lookup's."""
        call = use.expression
        start = self._values.node_path(use.at(call.owner)) if isinstance(call, Call) and call.owner else "."
        return any(each.gap for of_a_home in self._outcomes(start, use).values() for each in of_a_home)

    def _missing(self, path: str, use: Located) -> Iterator[Broken]:
        homes = self._outcomes(path, use)
        gaps = {
            home: [outcome.gap for outcome in outcomes if outcome.gap]
            for home, outcomes in homes.items()
            if any(outcome.gap for outcome in outcomes) and not any(outcome.node for outcome in outcomes)
        }
        is_always_missing = len(gaps) == len(homes)
        if not gaps or not (is_always_missing or self._runs_in_every_node(use)):
            return
        likelihoods = {home: {self._additions.likelihood(gap, use) for gap in gaps[home]} for home in gaps}
        doubts = {
            home: self._doubt_of_home(home, likelihoods[home], path, use)
            for home in gaps
            if "added" not in likelihoods[home] and not any(map(self._failed_to_load, gaps[home]))
        }
        if not doubts:
            return
        home, doubt = min(doubts.items(), key=lambda item: bool(item[1]))
        yield from self._code.unless_guarded(
            "node",
            path,
            use,
            self._questions(gaps[home][0].name, use),
            note=f"{home} has no node {gaps[home][0].name} there.",
            doubt=doubt,
            is_always_missing=is_always_missing,
        )

    def _doubt_of_home(self, scene: str, likelihoods: set[Likelihood], path: str, use: Located) -> str:
        if "perhaps" in likelihoods:
            return "A script may add a node of that name."
        if path.startswith("..") and self._additions.may_move(use):
            return "The script moves its node."
        if path.startswith("..") and self._looks_at_its_parent(use):
            return "The script first looks at what its node has been put into."
        return f"The game may never load {scene}." if self._code.doubt_of_file(scene) else ""

    def _looks_at_its_parent(self, use: Located) -> bool:
        tests = (premise.test for premise in premises(self._values, use))
        return any(
            self._values.node_path(test.at(part)) == ".." for test in tests for part in test.expression.walk()
        )

    def _failed_to_load(self, gap: Gap) -> bool:
        """Whether the scene's file has the node. Then the fault is the missing file that it comes from."""
        path = posixpath.normpath(f"{gap.parent.path}/{gap.name}")
        node = self._code.model.resource(gap.tree.scene).nodes.get(path)
        return node is not None and "instance" in node.attributes

    def _outcomes(self, path: str, use: Located) -> dict[str, list[PathEnd]]:
        """By the scene that a node with this script is saved in: where the path leads from each copy."""
        function, by_home = use.statement.function.outermost, dict[str, list[PathEnd]]()
        for scene, node in self._trees.holders(use.statement.script.address):
            if not self._is_replaced(function, node):
                by_home.setdefault(node.scene, []).append(self._trees.by_scene[scene].follow(node, path))
        return by_home

    def _is_replaced(self, function: Function, node: TreeNode) -> bool:
        """Whether the node's script extends the function's, and overrides it without calling it."""
        heirs = node.scripts[: node.scripts.index(function.owner.script.address)]
        for heir in filter(None, map(self._code.model.script, heirs)) if function.kind == "method" else ():
            if override := heir.top.functions.get(function.name):
                expressions = (each for statement in override.statements() for each in statement.expressions)
                if not any(isinstance(each, Name) and each.name == "super" for each in expressions):
                    return True
        return False

    def _runs_in_every_node(self, use: Located) -> bool:
        """Whether it runs whenever a node with the script enters the tree."""
        statement, function = use.statement, use.statement.function
        earlier = (each for each in function.body if each.start < statement.start)
        return (
            function.name in (AT_READY, "_ready")
            and statement.parent is None
            and not any(each.may_not_go_on for each in earlier)
            and not any(premises(self._values, use))
        )

    def _questions(self, missing: str, use: Located) -> set[Located]:
        """Those of its class and that class's bases that ask for a path with the missing name in it."""
        family = self._code.names.family(use.statement.function.owner)
        return {
            question
            for paths, question in self._code.arguments(*_ASK_FOR_A_NODE)
            if question.statement.function.owner in family
            if any(missing.lstrip("%") in path.replace("%", "").split("/") for path in paths)
        }

    def _doubt_of_holder(self, holder: str) -> str:
        if holder.startswith("animation "):
            return "Godot skips such a track."
        usages = self._code.usages.of(holder)
        if any(usage.access == "write" for usage in usages):
            return f"A script may set {holder}."
        return "" if usages or self._code.is_in_unparsed_code(holder) else f"Nothing uses {holder}."

    def _gets_other_frames(self, player: str, use: Located) -> bool:
        """Whether the same script gives that sprite its frames, so that the scene's are only filler."""
        for usage in self._code.usages.within(use.statement.script).get("sprite_frames", ()):
            if usage.access == "write" and isinstance(usage.expression, Member):
                sprite = Located(usage.expression.owner, usage.statement)
                if self._values.node_path(sprite) == player:
                    return True
        return False

    def _may_add_animation(self, name: str) -> bool:
        usages = self._code.usages
        return bool(
            self._code.calls_with(name, "add_animation")
            or usages.of("sprite_frames", "write")
            or any(usages.of(function) for function in _CHANGE_ALL_ANIMATIONS)
        )
