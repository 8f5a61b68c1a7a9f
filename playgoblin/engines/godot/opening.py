"""Opens a Godot project: from the copy that was kept of it, or else from a new one."""

from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from playgoblin.engines.box.scratch import scratch_folder
from playgoblin.engines.git import commit_of
from playgoblin.engines.godot.game import GodotGame
from playgoblin.engines.godot.kept_copies import EarlierCopy, kept_copy
from playgoblin.engines.godot.locate import runs_isolated


@contextmanager
def opened_project(
    godot: str, project: Path, leave_out: Collection[Path], seed: GodotGame | None = None
) -> Iterator[GodotGame]:
    """Gives the game, which can be launched until the block is left. `seed` is as for `prepare`."""

    def prepare_in(folder: Path, earlier: EarlierCopy | None = None) -> GodotGame:
        # The parsers and the importer take longer to load than a kept copy takes to open.
        from playgoblin.engines.godot.preparing import prepare

        return prepare(godot, project, folder, leave_out, seed, earlier)

    with ExitStack() as stack:
        scratch = stack.enter_context(scratch_folder())
        leave_out = [path.resolve() for path in (*leave_out, scratch)]
        with ThreadPoolExecutor(1) as worker:
            commit = worker.submit(commit_of, project, leave_out)
            kept = stack.enter_context(kept_copy(project, leave_out, godot, prepare_in))
            game = kept or prepare_in(scratch)
        yield replace(
            game, program=godot, scratch=scratch, commit=commit.result(), can_be_isolated=runs_isolated(godot)
        )
