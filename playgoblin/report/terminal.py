"""The few lines that a command prints."""

from pathlib import Path

from rich.text import Text

from playgoblin.analysis.derived.words import plural, printable
from playgoblin.analysis.findings.analysis import Analysis
from playgoblin.analysis.findings.rulings_tally import ONE_RULE
from playgoblin.report.carried import last_picture_of
from playgoblin.report.differences import SURPRISE_WORDS, DifferencesTold, cause_in_words, steps_in_words
from playgoblin.report.folder import VARIABLES
from playgoblin.report.verdict import STATUS_WORDS, Verdict

MAX_LINES = 12
MAX_DIFFERENCES = 5
MAX_STEPS_LETTERS = 100
MAX_PLACES = 5
MAX_RULES = 8
MAX_ASIDES = 3
"""Of each kind. With these limits, the summary fits a terminal of 24 lines or little more."""

_TONES = {"bad": "bold red", "unsure": "bold yellow", "good": "bold green"}
_SEVERITIES = {"critical": "red", "high": "dark_orange", "medium": "yellow", "low": "dim"}


def differences_lines(told: DifferencesTold) -> list[Text]:
    lines = [Text(printable(told.headline), "bold")]
    for difference in told.listed[:MAX_DIFFERENCES]:
        cause, steps = cause_in_words(difference), steps_in_words(difference)
        sentence = f"{difference.sentence} Changed: {cause}." if cause else difference.sentence
        if len(steps) > MAX_STEPS_LETTERS:
            steps = "… " + steps[-MAX_STEPS_LETTERS:].split(". ", 1)[-1]
        lines.append(
            Text.assemble((f"  {SURPRISE_WORDS[difference.surprise]:10}", "cyan"), printable(sentence))
        )
        lines.append(Text(printable(f"{'':12}{steps}"), "dim"))
    if len(told.listed) > MAX_DIFFERENCES:
        lines.append(Text(f"  and {len(told.listed) - MAX_DIFFERENCES:,} more"))
    return lines + [Text(printable(note), "dim") for note in told.notes]


def summary(analysis: Analysis, page: Path, generated: str) -> Text:
    verdict = Verdict.of(analysis)
    lines = [Text(printable(verdict.headline), _TONES[verdict.tone])]
    if verdict.cause:
        lines.append(Text(printable(verdict.cause), "bold"))
    if picture := last_picture_of(analysis):
        lines.append(Text(printable(f"The last picture: {page.parent / picture}")))
    lines.append(Text(f"{verdict.played}; met {verdict.met}; {verdict.coverage}"))
    if verdict.differences:
        lines += differences_lines(verdict.differences)
    if verdict.change:
        lines.append(Text(printable(verdict.change)))
    shown = verdict.bots + (verdict.news + verdict.known or verdict.confirmed)
    for finding in shown[:MAX_LINES]:
        label = "bot" if finding.fault == "bot" else finding.severity
        title = printable(f"{finding.title} {finding.place}".strip())
        status = f"[{STATUS_WORDS[finding.status]}] " if finding.status else ""
        lines.append(
            Text.assemble(
                (f"  {label:9}", _SEVERITIES[finding.severity]), (f"{finding.id} ", "dim"), status, title
            )
        )
    if len(shown) > MAX_LINES:
        lines.append(Text(f"  and {len(shown) - MAX_LINES:,} more"))
    asides = [plural(len(verdict.unconfirmed), "unconfirmed finding")] if verdict.unconfirmed else []
    if (change := analysis.met.change) and change.lines_not_run and not verdict.differences:
        more = ", and more" if len(change.lines_not_run) > MAX_PLACES else ""
        asides.append(f"Changed, and never ran: {', '.join(change.lines_not_run[:MAX_PLACES])}{more}")
    asides += verdict.lost_ground[:MAX_ASIDES]
    rules = [check for check in verdict.not_run if check.id == ONE_RULE] + verdict.kept_rules
    asides += [f"{rule.name}: {rule.reason}" for rule in rules[:MAX_RULES]]
    if len(rules) > MAX_RULES:
        asides.append(f"and {plural(len(rules) - MAX_RULES, 'more rule')}")
    if not_run := [check.name.lower() for check in verdict.not_run if check.id != ONE_RULE]:
        asides.append(f"Could not check: {', '.join(not_run)}")
    asides += verdict.notes[:MAX_ASIDES]
    if len(verdict.notes) > MAX_ASIDES:
        asides.append(f"and {len(verdict.notes) - MAX_ASIDES} more notes")
    if count := len(analysis.variables.variables):
        asides.append(f"{plural(count, 'variable')} to use in rules: {page.parent / VARIABLES}")
    if generated:
        asides.append(f"Generated summary: {generated}")
    lines += [Text(printable(aside), "dim") for aside in asides]
    return Text("\n").join([*lines, Text(printable(f"Report: {page}"))])
