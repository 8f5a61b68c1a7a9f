"""Comments that are written once, and edited after that."""

from pathlib import Path

from playgoblin.analysis.findings.identity import digest
from playgoblin.analysis.findings.stored import FINDINGS, read_report
from playgoblin.errors import GoblinError
from playgoblin.github.api import Api, Post
from playgoblin.report.differences import DifferencesTold
from playgoblin.report.render import templates

MAX_BYTES = 60_000
COMPARISON = "compare.md"


def comment_once(api: Api, number: int, key: str, text: str) -> Post:
    marker, path = f"<!-- playgoblin-comment {digest(key)} -->", f"/issues/{number}/comments"
    body = f"{marker}\n{text}"

    def find() -> Post | None:
        marked = (post for post in api.pages(path, Post) if (post.body or "").startswith(marker))
        return next(filter(api.is_trusted, marked), None)

    if (old := find()) is None:
        return api.create(path, {"body": body}, Post, find)
    return old if old.body == body else api.send("PATCH", f"/issues/comments/{old.id}", {"body": body}, Post)


def comment_on(folder: Path) -> tuple[str, str]:
    """Gives what kind of result the folder holds, and the comment on it. Each kind has its own comment."""
    if (folder / FINDINGS).is_file() and not (folder / COMPARISON).is_file():
        return "changed", _report_text(folder)
    return "compare", _comparison_text(folder)


def _report_text(folder: Path) -> str:
    report = read_report(folder)
    confirmed = (finding for finding in report.findings if finding.confirmed and finding.fault == "game")
    text = (
        templates()
        .get_template("comment.md")
        .render(
            differences=DifferencesTold.of(report.differences, report.compared),
            with_pictures=False,
            unplayed=report.unplayed,
            news=[finding for finding in confirmed if finding.is_news],
        )
    )
    return _cut_to_fit(text.encode(), "report.html")


def _comparison_text(folder: Path) -> str:
    try:
        return _cut_to_fit((folder / COMPARISON).read_bytes(), "compare.html")
    except OSError as error:
        raise GoblinError(f"cannot read {folder / COMPARISON}: {error.strerror}") from None


def _cut_to_fit(data: bytes, page: str) -> str:
    if len(data) > MAX_BYTES:
        data = data[:MAX_BYTES].rpartition(b"\n")[0] + f"\n\nThe rest is in {page}.\n".encode()
    return data.decode("utf-8-sig", "replace").strip()
