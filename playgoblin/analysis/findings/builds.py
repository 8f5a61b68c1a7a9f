"""Which build a report is of."""

from playgoblin.analysis.findings.identity import digest
from playgoblin.protocol.build import read_build
from playgoblin.protocol.code import Code
from playgoblin.protocol.project import Project
from playgoblin.protocol.run import Run


class Build:
    def __init__(self) -> None:
        self.code: Code | None = None
        self.project: Project | None = None
        self._commits: set[str] = set()
        self._files: set[str] = set()

    def add(self, run: Run) -> None:
        self._commits.add(run.start.commit)
        self._files.add(files := read_build(run.folder))
        if run.code and run.code.is_whole:
            self.code = run.code
            self._files.add(run.code.sources)
        elif run.code and not files:  # A page at an address is known only by the scripts that it loaded.
            keys = (statement.key for function in run.code.functions for statement in function.statements)
            self._files.add(digest("".join(keys)))
        if run.project:
            self.project = run.project
            self._files.add(digest(repr(sorted(run.project.files.items()))))

    @property
    def name(self) -> str:
        """Returns a hash that names the build, or nothing.

        A version number stays the same over many builds.
        """
        commits, files = sorted(self._commits - {""}), sorted(self._files - {""})
        if commits and not any(commit.endswith("-dirty") for commit in commits):
            return digest(repr(commits))  # A retry in CI builds it again, and seldom to the same bytes.
        return digest(repr((commits, files))) if files else ""
