"""Comments that are written once, and edited after that."""

from pathlib import Path

from playgoblin.analysis.findings.identity import digest
from playgoblin.errors import GoblinError
from playgoblin.github.api import Api, Post

MAX_BYTES = 60_000


def comment_once(api: Api, number: int, key: str, text: str) -> Post:
    marker, path = f"<!-- playgoblin-comment {digest(key)} -->", f"/issues/{number}/comments"
    body = f"{marker}\n{text}"

    def find() -> Post | None:
        marked = (post for post in api.pages(path, Post) if (post.body or "").startswith(marker))
        return next(filter(api.is_trusted, marked), None)

    if (old := find()) is None:
        return api.create(path, {"body": body}, Post, find)
    return old if old.body == body else api.send("PATCH", f"/issues/comments/{old.id}", {"body": body}, Post)


def comparison_text(folder: Path) -> str:
    try:
        data = (folder / "compare.md").read_bytes()
    except OSError as error:
        raise GoblinError(f"cannot read {folder / 'compare.md'}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        data = data[:MAX_BYTES].rpartition(b"\n")[0] + b"\n\nThe rest is in compare.html.\n"
    return data.decode("utf-8-sig", "replace").strip()
