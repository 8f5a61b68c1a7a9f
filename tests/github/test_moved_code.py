"""An issue follows its code."""

import pytest

from playgoblin.protocol.code import Code, OutlinedFunction, OutlinedStatement
from tests.github.nights import file_issues, night, noon
from tests.helpers import event


@pytest.mark.parametrize("carried", [True, False], ids=["with --since", "by markers alone"])
def test_a_function_that_is_renamed_and_then_moved_keeps_its_issue(github, tmp_path, carried):
    report = None
    for day, (file, name) in enumerate(
        (("door.gd", "open"), ("door.gd", "unlock"), ("gate.gd", "unlock")), 1
    ):
        github.now = noon(day)
        code = Code(
            1,
            (OutlinedFunction(f"res://{file}", name, (OutlinedStatement(10, "hash", 0, -1),)),),
            (),
            str(day),
        )
        error = event(
            20, "error", "key is null", kind="exception", file=f"res://{file}", line=10, function=name
        )
        report = night(tmp_path, day, [error], since=report if carried else None, code=code)
        file_issues(github, report, "--yes")
        (issue,) = github.issues
        assert name in issue["body"]
        assert file in issue["body"]
