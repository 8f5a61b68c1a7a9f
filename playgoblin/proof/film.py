"""Films a replay's last seconds, and draws in what the game itself does not show: keys, pointer, moment."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw, ImageFont

from playgoblin.analysis.checks.base import Twin
from playgoblin.analysis.derived.words import input_name, one_line
from playgoblin.analysis.findings.model import Finding
from playgoblin.engines.launch import AS_REPLAY, RunPlan
from playgoblin.engines.starts import unscrubbed_args
from playgoblin.proof.attempt import FILM_AFTER_S, LEAD_S, Replayer
from playgoblin.proof.case import Case
from playgoblin.proof.pacing import FILM_STRIDE, PacedLink
from playgoblin.protocol.events import Input
from playgoblin.protocol.files import CLIP, STILL
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import Tape, to_frame
from playgoblin.session.launching import open_session

FILM = "film"
WIDTH = 480
BAR_PX = 24
FONT_PX = 13
GAP_PX = 6
BACKGROUND, ALARM, OLD_COLOUR = "#1c211e", "#c22525", "#2563a8"
COLOURS = 128
HOLD_LAST_MS = 1500
STILL_AFTER_S = 0.3
LEAST_FRAMES = 3


def film(
    replayer: Replayer, case: Case, finding: Finding, into: Path, *, steerable: bool, tries: int
) -> None:
    """Leaves a clip and a picture in the folder, if the finding happens on film."""
    for _ in range(tries):
        outcome = replayer.attempt(case, case.tape, steerable=steerable, mode="film")
        if shown := outcome.shown:
            return make_clip(outcome.run, shown.moment, caption_of(finding), into, shown.twin)
    return None


def film_moment(played: RunPlan, moment: float, caption: str, into: Path) -> None:
    """Plays the finished run of that plan again, and leaves a clip and a picture of one moment.

    There is no clip where the machine has no display.
    """
    if (display := played.game.best_display()) == "none":
        return
    run = read_run(played.folder)
    first, last = to_frame(moment - LEAD_S["film"]), moment + FILM_AFTER_S
    with TemporaryDirectory(dir=played.game.scratch, ignore_cleanup_errors=True) as scratch:
        start = Start.from_tape(run)
        start = replace(start, tape=None, args=unscrubbed_args(start.args, played.config))
        plan = RunPlan(
            played.game,
            Path(scratch, FILM),
            played.config,
            display,
            seed=run.start.seed,
            start=start,
            flags=AS_REPLAY,
        )
        with open_session(plan, supervised=True) as game:
            game.link = PacedLink(game.link, "film", lambda frame: frame >= first)
            game.play(Tape.of(run, last))
        make_clip(read_run(plan.folder), moment, caption, into)


def make_clip(run: Run, moment: float, caption: str, into: Path, twin: Twin | None = None) -> None:
    shots = _around(run, moment)
    if len(shots) < LEAST_FRAMES:
        return
    # A crash or a hang leaves no frame after its moment.
    moment = min(moment, shots[-1][0])
    frames = [annotated(run, t, path, caption if t >= moment else "") for t, path in shots]
    if twin and (earlier := _around(run, twin.t)):
        matches = (min(earlier, key=lambda shot: abs(shot[0] - twin.t - (t - moment))) for t, _ in shots)
        panels = (annotated(run, t, path, twin.caption, OLD_COLOUR) for t, path in matches)
        frames = [side_by_side(pair) for pair in zip(panels, frames, strict=True)]
    save_clip(frames, into)
    shutil.copyfile(min(shots, key=lambda shot: abs(shot[0] - moment - STILL_AFTER_S))[1], into / STILL)


def _around(run: Run, moment: float) -> list[tuple[float, Path]]:
    shots = ((frame / TAPE_FPS, path) for frame, path in filmed(run.folder).items())
    return [(t, path) for t, path in shots if -LEAD_S["film"] <= t - moment <= FILM_AFTER_S]


def filmed(folder: Path) -> dict[int, Path]:
    """The pictures that were drawn for a film in that run, in order, by their frames."""
    paths = (path for path in (folder / FILM).glob("*.jpg") if path.stat().st_size)
    return dict(sorted((int(path.stem), path) for path in paths))


def save_clip(frames: Sequence[Image.Image], into: Path) -> None:
    width, height = frames[0].size
    sheet = Image.new("RGB", (width, height * 3))
    for row, frame in enumerate((frames[0], frames[len(frames) // 2], frames[-1])):
        sheet.paste(frame, (0, row * height))
    # One palette and no dithering, so that what stands still costs no bytes.
    palette = sheet.quantize(COLOURS, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    times = [1000 * FILM_STRIDE // TAPE_FPS] * len(rest) + [HOLD_LAST_MS]
    first.save(into / CLIP, save_all=True, append_images=rest, duration=times, loop=0, optimize=True)


def side_by_side(panels: Sequence[Image.Image]) -> Image.Image:
    stride = panels[0].width + GAP_PX
    whole = Image.new("RGB", (stride * len(panels) - GAP_PX, max(panel.height for panel in panels)), "white")
    for column, panel in enumerate(panels):
        whole.paste(panel, (column * stride, 0))
    return whole


def caption_of(finding: Finding) -> str:
    """The built-in font has little but ASCII."""
    title = finding.title.replace("“", '"').replace("”", '"')
    return one_line(title if title.isascii() else finding.type.replace("_", " "), 72).replace("…", "...")


def framed(shot: Image.Image, caption: str, colour: str = ALARM) -> Image.Image:
    """Scales a picture, and puts it between two bars. The upper one has the caption, on that colour."""
    view = shot.convert("RGB").resize((WIDTH, max(1, round(shot.height * WIDTH / shot.width))))
    frame = Image.new("RGB", (WIDTH, view.height + 2 * BAR_PX), BACKGROUND)
    frame.paste(view, (0, BAR_PX))
    if caption:
        draw = ImageDraw.Draw(frame)
        draw.rectangle((0, 0, WIDTH, BAR_PX - 1), colour)
        draw.text((8, BAR_PX / 2), caption, "white", ImageFont.load_default(FONT_PX), "lm")
    return frame


def annotated(run: Run, t: float, path: Path, caption: str, colour: str = ALARM) -> Image.Image:
    """Frames a picture of the run, and draws in the keys, the pointer and the time."""
    with Image.open(path) as shot:
        frame = framed(shot, caption, colour)
    draw, font = ImageDraw.Draw(frame), ImageFont.load_default(FONT_PX)
    recent = run.latest(Input, t - FILM_STRIDE / TAPE_FPS, 1) + run.between(
        Input, t - FILM_STRIDE / TAPE_FPS, t
    )
    held = list(dict.fromkeys(name for event in recent for name in event.data.hold))
    draw.text((8, frame.height - BAR_PX / 2), " + ".join(map(input_name, held)), "white", font, "lm")
    draw.text((WIDTH - 8, frame.height - BAR_PX / 2), f"{t:.1f} s", "white", font, "rm")
    pointed = [event for event in run.between(Input, t - 3, t) if event.data.pointer]
    clicks = [event for event in run.between(Input, t - 0.3, t) if "mouse:left" in event.data.hold]
    width = run.start.window_px[0] if run.start.window_px else run.start.display.get("width")
    if pointed and pointed[-1].data.pointer and width:
        x, y = (part * WIDTH / width for part in pointed[-1].data.pointer)
        _draw_pointer(draw, x, y + BAR_PX, is_pressed=bool(clicks))
    return frame


def _draw_pointer(draw: ImageDraw.ImageDraw, x: float, y: float, *, is_pressed: bool) -> None:
    if is_pressed:
        draw.circle((x, y), 12, outline="#ffd23f", width=3)
    draw.polygon([(x, y), (x, y + 16), (x + 4.5, y + 12), (x + 11, y + 11.5)], "white", "black")
