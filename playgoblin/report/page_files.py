"""The files beside report.html: pictures, and the data that the maps and charts load on demand."""

import os
import shutil
from bisect import bisect_left
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec
import numpy as np

from playgoblin.analysis.derived import cells
from playgoblin.analysis.derived.coverage import TILE_M, TILE_STEP_M, SceneMap
from playgoblin.analysis.derived.screens import difference
from playgoblin.analysis.derived.space import all_to_map
from playgoblin.analysis.findings.analysis import Analysis
from playgoblin.analysis.findings.model import Finding
from playgoblin.analysis.findings.timeline import Timeline
from playgoblin.protocol.files import PICTURES
from playgoblin.protocol.long_lists import encode_rows
from playgoblin.protocol.pictures import Screenshot, open_picture
from playgoblin.protocol.run import Floats
from playgoblin.report.folder import PAGE_FILES
from playgoblin.report.regions import regions
from playgoblin.report.variable_plots import VariablePlots

MAX_TIMELINES = 60
MAX_FILMSTRIP = 40


class PageFiles:
    def __init__(self, analysis: Analysis, out: Path, into: Path) -> None:
        """The files are written below `into`, and will be shown from `out`."""
        self._analysis = analysis
        self._out = out.resolve()
        self._folder = into / PAGE_FILES
        self._urls: dict[tuple[str, str], str] = {}
        numbers = {run.id: number for number, run in enumerate(analysis.runs)}
        with_evidence = [item.run for finding in analysis.findings for item in finding.evidence[:1]]
        chosen = list(dict.fromkeys([*with_evidence, *numbers]))[:MAX_TIMELINES]
        self.timelines = {run: numbers[run] for run in chosen}
        """The runs that the page can show moment by moment, and their numbers."""
        self._plots = VariablePlots(analysis)
        self._linked: dict[str, set[float]] = {}
        for finding in (*analysis.findings, *(item.finding for item in analysis.intended)):
            for item in finding.evidence:
                self._linked.setdefault(item.run, set()).add(item.t)
        for met in analysis.overview.places.values():
            run, t = (met.thumbnail.run, met.thumbnail.t) if met.thumbnail else met.first
            self._linked.setdefault(run, set()).add(t)

    def write(self) -> None:
        self._folder.mkdir()
        plotly = find_spec("plotly")  # Importing it would take longer than the rest of the report.
        assert plotly and plotly.origin
        shutil.copyfile(
            Path(plotly.origin).parent / "package_data" / "plotly.min.js", self._folder / "plotly.js"
        )
        placed: dict[str, list[Finding]] = {}
        for finding in (f for f in self._analysis.findings if f.position and f.fault == "game"):
            placed.setdefault(finding.scene, []).append(finding)
        self._write_script(
            "maps", [self._map(each, placed.get(each.scene, [])) for each in self._analysis.maps]
        )
        for run, number in self.timelines.items():
            self._write_script(f"run-{number}", self._timeline(run, self._analysis.timelines[run]))
        if self._analysis.variables:
            for run, plots in self._plots.of_runs(self.timelines):
                self._write_script(f"variables-{self.timelines[run]}", plots)
            self._write_script("variables", self._plots.listing())

    def moment_url(self, run: str, t: float) -> str:
        """Links a moment by its run's name, so that a link into an earlier report never shows another run."""
        return f"#moment-{quote(run, safe='')}-{round(max(t, 0), 3):.12g}" if run in self.timelines else ""

    def variable_url(self, finding: Finding, name: str) -> str:
        """Links the plot of a variable at a finding's moment, if that run has plots."""
        seen = next((item for item in finding.evidence if item.kind == "event"), finding.evidence[0])
        if finding.absent_for or seen.run not in self._plots.runs:
            return ""
        return f"{self.moment_url(seen.run, seen.t)}?{quote(name, safe='')}"

    def picture_url(self, run: str, path: str) -> str:
        """Links a picture that is inside the report's folder already, and copies any other."""
        if (run, path) not in self._urls:
            source = self._analysis.timelines[run].folder.resolve() / path
            if not source.is_relative_to(self._out):
                name = f"picture-{len(self._urls)}{source.suffix.lower()}"
                shutil.copyfile(source, self._folder / name)
                source = self._out / PAGE_FILES / name
            self._urls[run, path] = quote(os.fsencode(source.relative_to(self._out).as_posix()))
        return self._urls[run, path]

    def compared(self, finding: Finding) -> list[tuple[str, str]]:
        """A changed screen's approved picture, the new one and their difference, each with its caption."""
        item = next(item for item in finding.evidence if item.kind == "picture")
        taken = open_picture(self._analysis.timelines[item.run].folder / item.text)
        approved = open_picture(self._analysis.approved[finding.id])
        pictures = {"Approved": approved, "Now": taken, "Difference": difference(approved, taken)}
        for caption, picture in pictures.items():
            picture.save(self._folder / f"{finding.id}-{caption.lower()}.png")
        return [(caption, f"{PAGE_FILES}/{finding.id}-{caption.lower()}.png") for caption in pictures]

    def _write_script(self, name: str, data: object) -> None:
        # A script, because a page opened from a file may not fetch.
        with (self._folder / f"{name}.js").open("wb") as file:
            file.writelines((b'goblinLoaded("%s",' % name.encode(), msgspec.json.encode(data), b");\n"))

    def _map(self, scene: SceneMap, placed: list[Finding]) -> dict[str, Any]:
        axes, lost = scene.axes, self._analysis.lost_tiles.get(scene.scene, cells.NONE)
        points = np.array([finding.position for finding in placed], float).reshape(-1, 3)
        deaths = np.array(self._analysis.deaths.get(scene.scene, []), float).reshape(-1, 3)
        marks = zip(
            placed, axes.to_page(points).round(2).tolist(), scene.floor_of(points[:, 1]).tolist(), strict=True
        )
        return {
            "scene": scene.scene,
            "axes": [
                f"{name} ({axes.unit})" for name in ("xz" if axes.view == "plan" and not axes.z_up else "xy")
            ],
            "down": axes.y_down or axes.z_up or axes.z_towards_viewer,
            "cuts": scene.cuts,
            "regions": list(regions(scene)),
            "drops": _points(scene, scene.drops),
            "lost": encode_rows(cells.centres(lost, TILE_M, TILE_STEP_M), lambda part: _points(scene, part)),
            "deaths": _points(scene, all_to_map(axes.view, deaths)),
            "findings": [_mark(finding, x, y, floor) for finding, (x, y), floor in marks],
        }

    def _timeline(self, run: str, timeline: Timeline) -> dict[str, Any]:
        visits: dict[str, list[int]] = {}
        for index in set(timeline.visit.tolist()):
            visits.setdefault(timeline.visits[index].scene, []).append(index)
        routes = []
        for scene in self._analysis.maps:
            if scene.scene in visits:
                rows = np.isin(timeline.visit, visits[scene.scene])
                xyz, t = timeline.xyz[rows], timeline.t[rows]
                leaps = np.linalg.norm(np.diff(xyz, axis=0), axis=1) > 4 + 25 * np.diff(t).clip(0, 0.5)
                gaps = np.flatnonzero(leaps | (np.diff(timeline.visit[rows]) != 0)) + 1
                table = np.column_stack([scene.axes.to_page(xyz), t, scene.floor_of(xyz[:, 1]) + 1]).round(2)
                x, y, times, floor = np.insert(table, gaps, np.nan, axis=0).T.tolist()
                routes.append({"scene": scene.scene, "x": x, "y": y, "t": times, "floor": floor})
        pictures = _filmstrip(timeline.pictures, self._linked.get(run, set()))
        frames = timeline.frames
        return {
            "routes": routes,
            "loads": [visit.t for visit in timeline.visits],
            "pictures": [{"t": p.t, "url": self.picture_url(run, f"{PICTURES}/{p.name}")} for p in pictures],
            "frames": {
                "t": frames.t.tolist(),
                "mean": frames.mean_ms.round(2).tolist(),
                "worst": frames.worst_ms.tolist(),
            },
            "drawn": timeline.drawn == "all",
        }


def _filmstrip(pictures: list[Screenshot], linked: set[float]) -> list[Screenshot]:
    """Evenly thinned, but with the pictures on both sides of each moment that the page links to."""
    times = [picture.t for picture in pictures]
    kept = set(range(0, len(pictures), max(1, -(-len(pictures) // MAX_FILMSTRIP))))
    kept.update(bisect_left(times, t) - back for t in linked for back in (0, 1))
    return [picture for index, picture in enumerate(pictures) if index in kept]


def _points(scene: SceneMap, on_map: Floats) -> list[dict[str, float]]:
    xyz = on_map if scene.axes.view == "top" else on_map[:, [0, 2, 1]]
    rows = zip(*scene.axes.to_page(xyz).round(2).T.tolist(), scene.floor_of(xyz[:, 1]).tolist(), strict=True)
    return [{"x": x, "y": y, "floor": floor + 1} for x, y, floor in rows]


def _mark(finding: Finding, x: float, y: float, floor: int) -> dict[str, Any]:
    return {"id": finding.id, "x": x, "y": y, "floor": floor + 1, "confirmed": finding.confirmed}
