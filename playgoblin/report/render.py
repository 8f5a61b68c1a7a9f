"""Writes report.html, report.md and findings.json."""

import json
import os
import re
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from playgoblin.analysis.checks.base import SEVERITIES
from playgoblin.analysis.derived.launches import count_runs
from playgoblin.analysis.derived.words import duration, one_line, plural, printable, short_name
from playgoblin.analysis.findings.analysis import Analysis
from playgoblin.analysis.findings.model import Finding
from playgoblin.analysis.findings.stored import (
    FINDINGS,
    GAME,
    GENERATED,
    read_verifications,
    write_verifications,
)
from playgoblin.protocol.differences import Difference
from playgoblin.protocol.files import PICTURES
from playgoblin.protocol.secrets import scrub
from playgoblin.quoting import shell_command
from playgoblin.report.carried import last_picture_of, write_carried
from playgoblin.report.check_list import check_rows
from playgoblin.report.curve import Curve, estimates
from playgoblin.report.differences import SURPRISE_WORDS, cause_in_words, prose_and_code, steps_in_words
from playgoblin.report.folder import JUNIT, PAGE_FILES, VARIABLES, keep_only_these, replacing_files
from playgoblin.report.heading import builds_of, when_played
from playgoblin.report.junit import report_as_junit
from playgoblin.report.lcov import LCOV, lcov_lines
from playgoblin.report.never_met import NeverMet
from playgoblin.report.overview_tree import OverviewTree
from playgoblin.report.page_files import PageFiles
from playgoblin.report.trend import TrendDrawing
from playgoblin.report.verdict import STATUS_WORDS, Verdict, repeats
from playgoblin.version import __version__

MAX_MARKDOWN_FINDINGS = 100
NEVER_MET = "never-met.html"

_MARKDOWN_SPECIAL = re.compile(r"([\\`*_{}\[\]()<>#+\-!|~&$=])")
_AUTOLINK = re.compile(
    r"((?<![a-z\d])@|@(?![\d.]+x\b)|(?<!res)(?<!user)(?<!uid):(?=//)|:(?=\w*[a-z]\w*:|1(?:00|234):)|(?<=www)\.|#(?=\d)|(?<=GH)-(?=\d))",
    re.IGNORECASE,
)
_WORDS = re.compile(r"\S(?:.*\S)?")
_MENTION = re.compile(r"(?<![A-Za-z0-9])@")
_PATH = re.compile(r"(\b(?:res|user|uid)://(?:[^\s`|<'\"“”()@]|(?<=\w)@)*[\w/])")
"""As code, a path needs no escapes, and can be copied."""


def write_report(analysis: Analysis, out: Path, generated: str = "") -> dict[str, Path]:
    """Into a folder that has been claimed. Returns the files. `generated` is another program's summary."""
    names = {"html": "report.html", "md": "report.md", "json": FINDINGS, "junit": JUNIT}
    verifications = read_verifications(out) if analysis.is_repeat else []
    with replacing_files(out) as fresh:
        files, last_picture = PageFiles(analysis, out, fresh), last_picture_of(analysis)
        never = NeverMet.of(analysis.meetings)
        context = {
            "analysis": analysis,
            "verdict": Verdict.of(analysis),
            "trend": TrendDrawing.of(analysis.trend),
            "curves": Curve.all_of(analysis.balance),
            "played": f"{when_played(run.id for run in analysis.runs)} · {builds_of(analysis.runs)}",
            "never": never,
            "overview": OverviewTree.of(analysis, never),
            "check_rows": check_rows(analysis),
            "files": files,
            "generated": generated,
            "last_picture": last_picture,
            "folder": PAGE_FILES,
            "variables_file": VARIABLES,
            "pictures_folder": PICTURES,
            "replay_command": partial(_replay_command, without_home(out), (out / GAME).is_file()),
            "tape_command": partial(tape_command, without_home(out)),
            "severities": SEVERITIES,
            "version": __version__,
            "most": MAX_MARKDOWN_FINDINGS,
        }
        write_carried(analysis, fresh)
        (fresh / FINDINGS).write_bytes(analysis.to_json())
        (fresh / JUNIT).write_bytes(report_as_junit(analysis, last_picture))
        if verifications:
            write_verifications(fresh, verifications)
        if generated:
            (fresh / GENERATED).write_text(generated, encoding="utf-8")
        files.write()
        if analysis.variables:
            (fresh / VARIABLES).write_bytes(analysis.variables.to_json())
        _write_never_met(analysis, context, fresh / PAGE_FILES)
        for kind in ("html", "md"):
            with (fresh / names[kind]).open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(templates().get_template(names[kind]).generate(context))
        keep_only_these(fresh)
    return {kind: out / name for kind, name in names.items()}


def _write_never_met(analysis: Analysis, context: dict[str, Any], folder: Path) -> None:
    if code := (meetings := analysis.meetings).code:
        lines = (f"{line}\n" for line in lcov_lines(code, meetings.blocks))
        (folder / LCOV).write_text("".join(lines), encoding="utf-8", newline="\n")
    if code or meetings.project:
        page = templates().get_template(NEVER_MET).render(context)
        (folder / NEVER_MET).write_text(page, encoding="utf-8", newline="\n")


def without_home(out: Path) -> str:
    """As it was given; else from the current folder; else by its name alone."""
    with suppress(ValueError):  # On another drive.
        for form in (str(out), os.path.relpath(out)):
            if scrub(form) == form and (form == str(out) or not form.startswith("..")):
                return form
    return out.name


def _replay_command(report: str, knows_its_game: bool, finding: Finding) -> str:
    game = [] if knows_its_game else ["--game", "GAME"]
    words = ["goblin", "replay", finding.id, "--report", report, *game, "--watch"]
    return printable(shell_command(words))


def tape_command(report: str, difference: Difference) -> str:
    """It reports into another folder, since a new report in this one would replace the tape."""
    tape = Path(report, difference.folder).as_posix()
    return printable(shell_command(["goblin", "run", "GAME", "--tape", tape, "--out", "playgoblin-replay"]))


def _intended_lines(finding: Finding) -> str:
    """The id is the key, since it names this finding alone. The game's text only goes into a comment."""
    title = printable(one_line(finding.title, 80))
    return f'[[intended]]\n# {title}\nid = {json.dumps(finding.id)}\nreason = ""\n'


def markdown_text(text: object) -> str:
    """One line that Markdown shows as it is: no markup, link, mention or issue number."""
    parts = _PATH.split(printable(" ".join(str(text).split())))
    return "".join(
        f"`{part}`" if at % 2 else _MARKDOWN_SPECIAL.sub(r"\\\1", unlinked(part))
        for at, part in enumerate(parts)
    )


def _markdown_sentence(sentence: str) -> str:
    """Like `markdown_text`, but what stands between backticks is shown as code."""
    return "".join(
        _markdown_code(part) if at % 2 else _WORDS.sub(lambda found: markdown_text(found[0]), printable(part))
        for at, part in enumerate(prose_and_code(sentence))
    )


def _markdown_code(text: str) -> str:
    return "`{}`".format(inert(text).replace("`", "'") or " ")


def inert(line: str) -> str:
    """Makes game text safe inside code formatting, which a reply by email drops."""
    return _MENTION.sub("@\u200b", printable(line)).replace("<!--", "<\u200b!--")


def unlinked(line: str) -> str:
    return _AUTOLINK.sub("\\1\u200b", line)


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("playgoblin.report", "templates"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "md": markdown_text,
        "md_sentence": _markdown_sentence,
        "md_code": _markdown_code,
        "inert": inert,
        "prose_and_code": prose_and_code,
        "surprise": SURPRISE_WORDS.get,
        "cause": cause_in_words,
        "steps": steps_in_words,
        "short": short_name,
        "duration": duration,
        "plural": plural,
        "count_runs": count_runs,
        "status": STATUS_WORDS.get,
        "repeats": repeats,
        "estimates": estimates,
        "printable": printable,
        "intended_lines": _intended_lines,
    }
    return environment
