"""What an issue says."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from playgoblin.analysis.derived import cells
from playgoblin.analysis.derived.launches import count_runs
from playgoblin.analysis.derived.words import plural, short_name
from playgoblin.analysis.findings.identity import digest
from playgoblin.analysis.findings.model import Finding
from playgoblin.analysis.findings.stored import Report
from playgoblin.github.safe_text import fence, listing, plain, prose, span
from playgoblin.github.text_map import text_map
from playgoblin.protocol.excerpts import Excerpt
from playgoblin.report.verdict import repeats

MAX_STEPS = 40
MAX_STACK = 20

_REPOSITORY = re.compile(r"[\w.-]+/[\w.-]+")
_IN_CODE = re.compile(r"^At (\S+:\d+)", re.MULTILINE)


@dataclass(frozen=True)
class Links:
    artifact: str = ""
    picture: str = ""
    tape: str = ""
    repository: str = ""
    """The one that the issue is in, as owner/name."""


def titles(report: Report) -> dict[str, str]:
    """Returns each finding's title, only as long as it takes to tell it from the others."""
    findings = report.everything
    names = {finding.id: _title(finding) for finding in findings}
    scenes = {f.id: f" in {plain(short_name(f.scene), 40)}" for f in findings}
    for additions in (scenes, {name: f" ({name})" for name in names}):
        counts = Counter(names.values())
        names |= {name: title + additions[name] for name, title in names.items() if counts[title] > 1}
    return names


def _title(finding: Finding) -> str:
    in_code = _IN_CODE.search(finding.detail)
    where = short_name(in_code[1]) if in_code else "" if finding.fingerprint else finding.place
    return plain(finding.title, 120) + (f" at {plain(where, 50)}" if where else "")


def essence(finding: Finding) -> str:
    """A hash of what is worth an edit when it changes."""
    proof = finding.replay
    proved = (bool(proof), bool(proof and proof.steps), bool(proof and proof.clip))
    return digest(str((finding.id, finding.severity, finding.confirmed, finding.variant, proved)))


def section(finding: Finding, report: Report, links: Links) -> str:
    return "\n\n".join(_paragraphs(finding, report, links))


def build_of(report: Report, finding: Finding | None = None) -> str:
    runs = [run for run in report.runs if finding and run.id in finding.runs] or report.runs
    names = [" ".join(filter(None, (run.game, run.build, run.commit))) for run in runs[:1]]
    engines = [f"{run.engine} {run.engine_version}".strip() for run in runs[:1]]
    return " on ".join(span(name, 100) for name in (*names, *engines) if name) or "an unnamed build"


def _paragraphs(finding: Finding, report: Report, links: Links) -> Iterator[str]:
    proof = finding.replay
    yield f"**{prose(finding.title, 200)}**"
    if finding.detail:
        yield prose(finding.detail)
    if links.picture:
        yield f"![What the game showed]({links.picture})"
    place = f" {span(finding.place)}" if finding.place else ""
    doubt = "" if finding.confirmed else ", unconfirmed"
    runs = plural(count_runs(finding.runs), "run")
    yield (
        f"- **What:** {span(finding.type)}, {finding.severity}{doubt}\n"
        f"- **Where:** {span(finding.scene)}{place}\n"
        f"- **How often:** {plural(finding.occurrences, 'time')} in {runs}\n"
        f"- **Build:** {build_of(report, finding)}"
    )
    if finding.source:
        yield from _source(finding.source, links.repository)
    if finding.commits:
        yield f"### First seen after\n\n{fence(finding.commits)}"
    if steps := (proof.steps if proof else []) or finding.inputs_before:
        yield "### Steps" if proof and proof.steps else "### Just before"
        shown = list(enumerate(steps, 1))[-MAX_STEPS:]
        yield "\n".join(f"{number}. {prose(step, 160)}" for number, step in shown)
    if changes := finding.variables_before:
        yield f"### Variables that had just changed\n\n{fence(list(map(str, changes)), 400)}"
    if finding.stack:
        yield f"### Stack\n\n{fence(finding.stack[:MAX_STACK])}"
    if lines := text_map(finding, report.ground.get(finding.scene, cells.NONE)):
        yield "### Map\n\n```text\n" + "\n".join(lines) + "\n```"
    yield from _replay(finding, links)
    logged = [f"{item.t:.1f} s: {item.text}" for item in finding.evidence if item.kind != "picture"][:4]
    if logged:
        yield f"<details><summary>Evidence</summary>\n\n{fence(logged, 300)}\n\n</details>"


def _source(source: Excerpt, repository: str) -> Iterator[str]:
    """Yields the failing code and a link to it.

    Issues may be public where the code is not, so another repository's code is only linked.
    """
    home = source.repository or repository
    if home.casefold() == repository.casefold():
        yield f"### Code\n\n{listing(source.numbered())}"
    if source.commit.isalnum() and _REPOSITORY.fullmatch(home):
        server = os.environ.get("GITHUB_SERVER_URL", "https://github.com")
        address = f"{server}/{home}/blob/{source.commit}/{quote(source.path)}#L{source.line}"
        yield f"[{span(f'{source.path}:{source.line}')} at {source.commit[:7]}]({address})"


def _replay(finding: Finding, links: Links) -> Iterator[str]:
    report = f"[the night's report]({links.artifact})" if links.artifact else "the night's report"
    if finding.replay:
        source = f"[the tape]({links.tape})" if links.tape else report
        yield f"### Replay\n\n{repeats(finding).capitalize()}. With {source} unpacked into `DIR`:"
        yield f"```sh\ngoblin replay {finding.id} --report DIR --game GAME --watch\n```"
    if links.artifact or not links.picture:
        yield f"Pictures and the full map are in {report}, at `report.html#finding-{finding.id}`."
