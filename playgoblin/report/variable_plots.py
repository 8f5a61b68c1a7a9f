"""Chooses the runs whose variables the page can plot, and makes the data that it loads for them."""

from collections.abc import Iterable, Iterator
from typing import Any

from playgoblin.analysis.findings.analysis import Analysis
from playgoblin.errors import GoblinError
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.secrets import Scrubber
from playgoblin.report.variable_series import series_of

MAX_PLOTTED_RUNS = 20


class VariablePlots:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self.runs: list[str] = []
        """Those that have been plotted so far."""
        self._best: dict[str, tuple[int, int]] = {}
        """For each name, the most points that a run has of it, and that run's place in `runs`."""

    def of_runs(self, runs: Iterable[str]) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yields the first runs that have variables, with their plots.

        Each is read again, since the analysis cannot keep the variables of all runs until it knows which.
        """
        timelines, scrubber = self._analysis.timelines, Scrubber()
        for name in [run for run in runs if timelines[run].has_variables][:MAX_PLOTTED_RUNS]:
            try:
                run = read_run(timelines[name].folder, scrubber)
            except GoblinError:
                continue  # Its folder has gone since.
            series = series_of(run.variables)
            for variable, each in series.items():
                if (points := len(each.lines[0].times)) > self._best.get(variable, (0, 0))[0]:
                    self._best[variable] = points, len(self.runs)
            self.runs.append(name)
            yield name, {"seconds": run.seconds, "series": series, "findings": self._findings_in(name)}

    def listing(self) -> dict[str, Any]:
        """Returns the list of variables, with the plotted run that shows most of each."""
        listed = self._analysis.variables
        best = [self._best[each.name][1] if each.name in self._best else None for each in listed.variables]
        return {"list": listed, "runs": self.runs, "best_runs": best}

    def _findings_in(self, run: str) -> list[tuple[float, str, str]]:
        marks = []
        for finding in self._analysis.findings:
            moments = [item.t for item in finding.evidence if item.run == run and item.kind == "event"]
            marks += [(t, finding.id, finding.title) for t in moments[:1]]
        return marks
