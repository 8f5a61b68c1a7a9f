"""The commands that write to GitHub, and the one that writes its workflow."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from playgoblin.cli.options import DEFAULT_OUT, AsJson
from playgoblin.cli.terminal import note

Repo = Annotated[str, Option(metavar="OWNER/NAME", help="The repository.", show_default=False)]
ApiUrl = Annotated[
    str | None,
    Option(metavar="URL", help="For Enterprise Server, https://HOST/api/v3. Default: $GITHUB_API_URL."),
]


def file_issues(
    repo: Repo,
    report: Annotated[Path, Argument(metavar="DIR", help="The report's folder.")] = DEFAULT_OUT,
    yes: Annotated[bool, Option("--yes", help="Do it. Without this, nothing is written.")] = False,
    max_new: Annotated[int, Option(min=0, metavar="N", help="At most so many new issues a report.")] = 10,
    label: Annotated[list[str] | None, Option(metavar="NAME", help="A label besides playgoblin.")] = None,
    include_unconfirmed: Annotated[
        bool, Option("--include-unconfirmed", help="File what was not proved, too.")
    ] = False,
    evidence_branch: Annotated[
        str, Option(metavar="NAME", help="Commit clips and tapes to this branch, and show them.")
    ] = "",
    artifact_url: Annotated[str, Option(metavar="URL", help="Where the report can be had.")] = "",
    key: Annotated[str, Option(metavar="NAME", help="Keeps the issues of several games apart.")] = "",
    api_url: ApiUrl = None,
    as_json: AsJson = False,
) -> None:
    """One GitHub issue for each confirmed finding; closes what is fixed, and reopens what is back."""
    from playgoblin.github.api import connect
    from playgoblin.github.filing import FilingOptions, file_report, results_as_json

    options = FilingOptions(
        repository=repo,
        cap=max_new,
        labels=tuple(label or ()),
        unconfirmed=include_unconfirmed,
        evidence_branch=evidence_branch,
        artifact_url=artifact_url,
        key=key,
    )
    api, results = connect(repo, api_url, note, needs_token=yes), []
    for result in file_report(report, options, api, note, for_real=yes):
        results.append(result)
        if not as_json:
            print(result.line(done=yes) + (f"\n\n{result.body}\n" if result.body else ""), flush=True)
    counts = ", ".join(
        f"{words}: {count}" for words, count in Counter(r.words(done=yes) for r in results).items()
    )
    print(json.dumps(results_as_json(results, done=yes)) if as_json else counts or "Nothing to file.")
    if not yes:
        unread = "" if api else " With no token, the issues that exist already were not looked for."
        note(f"This was a dry run; --yes does it.{unread}")
    if any(result.error for result in results):
        raise typer.Exit(2)


def comment(
    repo: Repo,
    pull: Annotated[int, Option(min=1, metavar="N", help="The pull request's number.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="A comparison's folder, or a report's.")] = Path(
        "playgoblin-compare"
    ),
    key: Annotated[str, Option(metavar="NAME", help="Keeps the comments of several gates apart.")] = "",
    api_url: ApiUrl = None,
    as_json: AsJson = False,
) -> None:
    """Put a comparison, or a report's differences, into one comment. A read-only token is no error."""
    from playgoblin.github.api import RefusedError, connect
    from playgoblin.github.comments import comment_on, comment_once

    (kind, text), url = comment_on(folder), None
    api = connect(repo, api_url, note, needs_token=True)
    assert api
    try:
        url = comment_once(api, pull, f"{kind} {key}", text).html_url
    except RefusedError as error:
        if error.status != 403:
            raise
        note("The token may not comment, as on a pull request from a fork. Nothing was written.")
    print(json.dumps({"url": url}) if as_json else url or "", end="\n" if url or as_json else "")


def setup(
    game: Annotated[Path, Argument(help="The game's project folder, inside a git repository.")] = Path(),
    action: Annotated[
        str | None,
        Option(
            metavar="OWNER/NAME@REF",
            help="PlayGoblin's Action, or `copy`. Default: its commit on GitHub, or else a copy.",
        ),
    ] = None,
    build: Annotated[str | None, Option(metavar="COMMAND", help="Builds the game, in its folder.")] = None,
    built: Annotated[
        Path | None, Option(metavar="PATH", help="What that makes, from the same folder.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write the nightly workflow for the game's engine, and have git ignore the reports."""
    from playgoblin.night.repository import set_up

    done = set_up(game, action, build, built)
    lines = [f"Wrote {' and '.join(done.written)}, for a {done.engine} game."] if done.written else []
    if done.copied:
        lines.append(f"Copied this PlayGoblin into {done.copied}, where the workflow takes it from.")
    lines = lines or [f"All was in place already, for a {done.engine} game."]
    print(json.dumps(vars(done)) if as_json else "\n".join([*lines, *done.to_do]))
