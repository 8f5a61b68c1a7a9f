"""JUnit XML, which most CI systems show. What could not be checked is skipped, and never passed."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from playgoblin.analysis.derived.words import printable
from playgoblin.analysis.findings.analysis import Analysis
from playgoblin.perf.comparison import Comparison
from playgoblin.perf.regressions import in_words

Result = Literal["passed", "failure", "error", "skipped"]
_OF_A_CHECK: dict[str, Result] = {"ran": "passed", "skipped": "skipped", "failed": "error"}
_OF_A_METRIC: dict[str, Result] = {"pass": "passed", "better": "passed", "warn": "passed", "fail": "failure"}


class _Case(NamedTuple):
    group: str
    name: str
    result: Result
    message: str
    text: str = ""


def report_as_junit(analysis: Analysis, last_picture: str) -> bytes:
    def cases() -> Iterator[_Case]:
        if unplayed := analysis.unplayed:
            # GitLab and Jenkins show a file that is named in this way.
            picture = f"[[ATTACHMENT|{last_picture}]]" if last_picture else ""
            yield _Case("played", "The game was played", "error", unplayed.cause, picture)
        for f in analysis.findings:
            result: Result = "error" if f.fault == "bot" else "failure" if f.confirmed else "skipped"
            text = "\n".join([f.detail, f"{f.scene} {f.place}", *f.stack[:20], *map(str, f.variables_before)])
            yield _Case(f.type, f.id, result, f.title if f.confirmed else f"Unconfirmed: {f.title}", text)
        failing = {finding.type for finding in analysis.findings if finding.confirmed}
        for check in (c for c in analysis.checks if c.id not in failing or c.status == "failed"):
            if unplayed and check.status == "ran":
                yield _Case(check.id, check.name, "skipped", "the game was not played")
            else:
                yield _Case(check.id, check.name, _OF_A_CHECK[check.status], check.reason)

    return _document("playgoblin", cases())


def comparison_as_junit(comparison: Comparison) -> bytes:
    def cases() -> Iterator[_Case]:
        for result in comparison.scenarios:
            group = result.scenario or "frame times"
            yield from (_Case(group, "comparable", "error", reason) for reason in result.reasons[:1])
            for judged in result.metrics:
                message = judged.note or f"{judged.status}: {in_words(judged)}"
                yield _Case(group, judged.metric, _OF_A_METRIC.get(judged.status, "skipped"), message)
            yield from (_Case(group, found.title, "failure", found.detail) for found in result.regressions)

    return _document("playgoblin frame times", cases())


def _document(name: str, cases: Iterable[_Case]) -> bytes:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name=name)
    for case in cases:
        test = SubElement(suite, "testcase", classname=printable(case.group), name=printable(case.name))
        if case.result != "passed":
            outcome = SubElement(test, case.result, message=printable(case.message))
            outcome.text = "\n".join(map(printable, case.text.splitlines()))
    counts = {"tests": ".", "failures": "failure", "errors": "error", "skipped": "skipped"}
    suite.attrib |= {key: str(len(suite.findall(f"testcase/{tag}"))) for key, tag in counts.items()}
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"
