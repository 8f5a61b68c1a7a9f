"""A report in the few words and pictures that an agent needs."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from mcp.server.mcpserver import Image
from mcp.types import CallToolResult, ContentBlock, TextContent

from playgoblin.analysis.checks.expectation import CHECK as DESIGN_RULES
from playgoblin.analysis.findings.differences import sameness
from playgoblin.analysis.findings.model import Finding
from playgoblin.analysis.findings.rulings_tally import ONE_RULE
from playgoblin.analysis.findings.stored import (
    FINDINGS,
    GENERATED,
    LAST_PICTURE,
    Report,
    picture_of,
    read_report,
    still_of,
)
from playgoblin.mcp.differences import in_brief
from playgoblin.mcp.jobs import as_tool_errors
from playgoblin.mcp.replies import MAX_PICTURE_BYTES, reply

if TYPE_CHECKING:
    from playgoblin.driving.game import Game

MAX_FINDINGS = 50
MAX_PICTURES = 6
MAX_DETAIL = 1500


def open_report(folder: str) -> Report:
    with as_tool_errors():
        return read_report(Path(folder))


def with_findings(
    result: dict[str, Any], report: Report, findings: Sequence[Finding], changes: dict[str, Any] | None = None
) -> CallToolResult:
    """The first block is JSON. Each picture follows a line that names its finding."""
    blocks: list[ContentBlock] = []
    lead = ({"not_played": report.unplayed.cause} if report.unplayed else {}) | (changes or {})
    if last := still_of(LAST_PICTURE, report):
        blocks += [TextContent(type="text", text="The last picture:"), Image(last).to_image_content()]
    for finding in findings[:MAX_FINDINGS]:
        picture = picture_of(finding, report)
        if picture and len(blocks) < 2 * MAX_PICTURES and picture.stat().st_size <= MAX_PICTURE_BYTES:
            blocks += [
                TextContent(type="text", text=f"Finding {finding.id}:"),
                Image(picture).to_image_content(),
            ]
    listed = [_in_brief(finding, report) for finding in findings[:MAX_FINDINGS]]
    return reply(lead | {"findings": listed, "left_out": len(findings) - len(listed)} | result, blocks)


def of_new_report(printed: dict[str, Any], folder: str, *, expect_same: bool = False) -> CallToolResult:
    report = open_report(folder)
    result: dict[str, Any] = {
        **_tally(report, printed["checks"]),
        "not_checked": _not_checked(printed["checks"]),
        **{key: printed[key] for key in ("met", "coverage", "report", "run_dirs") if key in printed},
    }
    if not expect_same:
        return with_findings(result, report, report.findings, in_brief(report))
    is_same = sameness(report.differences, report.compared)
    answer = with_findings(result, report, report.findings, {"same": is_same} | in_brief(report))
    answer.is_error = not is_same
    return answer


def of_played_game(game: "Game", out: str) -> CallToolResult:
    """Ends the game. Its player chose what to try, so the reply lists nothing that was not met."""
    page = game.report(out)
    report, checks = open_report(out), json.loads(Path(out, FINDINGS).read_bytes())["checks"]
    return with_findings(
        _tally(report, checks) | {"report_dir": out, "page": str(page)}, report, report.findings
    )


def about(report: Report) -> dict[str, Any]:
    generated = report.folder and report.folder / GENERATED
    text = (
        generated.read_text(encoding="utf-8", errors="replace") if generated and generated.is_file() else None
    )
    runs = [msgspec.to_builtins(run) | {"run_id": run.id} for run in report.runs[:MAX_FINDINGS]]
    return {"summary": text, "runs": runs}


def _tally(report: Report, checks: list[dict[str, str]]) -> dict[str, Any]:
    """Counts the findings, and says of each rule that none is about whether it held or was ever tried."""
    tally: dict[str, Any] = {
        "confirmed": sum(finding.confirmed and finding.fault == "game" for finding in report.findings),
        "unconfirmed": sum(not finding.confirmed for finding in report.findings),
    }
    if rules := {check["name"]: check["reason"] for check in checks if _is_of_a_rule(check)}:
        tally["rules"] = rules
    return tally


def _not_checked(checks: list[dict[str, str]]) -> dict[str, str]:
    """Says by its id why each check did not run. Rules share their ids, so their reasons are joined."""
    reasons = defaultdict(list)
    for check in checks:
        if check["status"] != "ran":
            reasons[check["id"]].append(check["reason"])
    return {check_id: "; ".join(dict.fromkeys(whys)) for check_id, whys in reasons.items()}


def _is_of_a_rule(check: dict[str, str]) -> bool:
    """Whether it is the result of one [[expect]]. Those share their ids."""
    return check["id"] == ONE_RULE or (check["id"] == DESIGN_RULES.id and check["name"] != DESIGN_RULES.name)


def _in_brief(finding: Finding, report: Report) -> dict[str, Any]:
    proof, picture = finding.replay, picture_of(finding, report)
    is_sure = proof is not None and proof.happened == proof.tries > 0
    fields = (
        "id",
        "type",
        "severity",
        "title",
        "position",
        "occurrences",
        "confirmed",
        "fault",
        "scene",
        "status",
        "commits",
    )
    return {name: msgspec.to_builtins(getattr(finding, name)) for name in fields} | {
        "detail": finding.detail[:MAX_DETAIL],
        "place": finding.place,
        "t": finding.evidence[0].t if finding.evidence else 0,
        "runs_seen": len(finding.runs),
        "runs_total": len(report.runs),
        "confidence": "low" if not finding.confirmed else "high" if is_sure else "medium",
        "replayed": f"{proof.happened} of {proof.tries}" if proof and proof.tries else None,
        "steps": (proof.steps if proof else []) or finding.inputs_before,
        "variables_before": list(map(str, finding.variables_before)),
        "stack": finding.stack[:10],
        "evidence_files": max(bool(picture), sum(item.kind == "picture" for item in finding.evidence)),
        "picture": str(picture) if picture else None,
    }
