import json
import random

import pytest

from playgoblin import GoblinError, read_run
from playgoblin.config import PerfSettings
from playgoblin.perf.captures.sources import find_sources, read_source
from playgoblin.perf.samples import Samples
from tests.helpers import ROOT, goblin

REAL = ROOT.parent / "shared" / "captures"
MS = [10.0 + frame % 5 for frame in range(200)]


def figures(path, process=None):
    (run,) = read_source(path, process)
    samples = Samples.of(run, PerfSettings())
    return samples.metrics() | {"frames": samples.frames}


def rows(header, row, ms=MS):
    return "\n".join([header, *(row(i, value) for i, value in enumerate(ms))]) + "\n"


def presentmon(columns="MsBetweenPresents", row=str, ms=MS, name="Game.exe,7"):
    header = f"Application,ProcessID,SwapChainAddress,{columns}"
    return rows(header, lambda _, value: f"{name},0x1,{row(value)}", ms)


def mangohud(row):
    return "os,cpu,gpu,ram\nArch,Ryzen,Radeon,16\n" + rows("fps,frametime,cpu_load,elapsed", row)


LINUX_HEADER = "MsBetweenPresents,MsUntilRenderComplete,MsUntilDisplayed,MsActualPresent"
UNREAL_HEADER = "EVENTS,GameThreadTime,FrameTime"
FILES = {
    "PresentMon 1": presentmon("Dropped,msBetweenPresents", lambda ms: f"1,{ms}"),
    "PresentMon 2.0": presentmon("CPUBusy,CPUWait", lambda ms: f"{ms - 2},2"),
    "PresentMon 2.1": presentmon("FrameTime,GPUBusy", lambda ms: f"{ms},NA"),
    "FrameView": presentmon("GPU,Resolution,MsBetweenPresents", lambda ms: f"RTX,WINDOWED,   {ms}"),
    "CapFrameX CSV": "//GameName=Game\n//GPU=RTX\n" + presentmon(),
    "CapFrameX for Linux": rows(LINUX_HEADER, lambda _, ms: f"{ms:.2f},0.00,0.00,0.00"),
    "CapFrameX JSON": json.dumps(
        {"Info": {"GPU": None}, "Runs": [{"CaptureData": {"MsBetweenPresents": MS, "GpuActive": None}}]}
    ),
    "MangoHud": mangohud(lambda i, ms: f"{1000 / ms},{ms},3,{i * 12_000_000}"),
    "MangoHud 0.6.0": mangohud(lambda i, ms: f"{1000 / ms},{ms * 1000},3,{i * 12_000_000}"),
    "Unreal": rows(UNREAL_HEADER, lambda i, ms: f",4,{ms},9" if i > 50 else f",4,{ms}")
    + f'{UNREAL_HEADER},Late\n[HasHeaderRowAtEnd],1,[loginid],abc,[commandline]," -a="b,c"\n',
}
SAVED_AS = {
    "clean": lambda text: text.encode(),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


@pytest.fixture
def file(tmp_path):
    def written(content, name="capture.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return written


@pytest.mark.skipif(not REAL.is_dir(), reason="other tools' own test files are not part of the project")
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("test_case_5_v1.csv", (259, 11.050, 12.042, 12.117, 12.142)),
        ("test_case_5.csv", (258, 11.051, 12.043, 12.118, 12.142)),
        ("test_case_5_v2.csv", (258, 11.066, 11.995, 12.072, 12.165)),
        ("FarCryNewDawn.csv", (1171, 12.545, 16.674, 16.824, 80.095)),
        ("CapFrameXFileWithHeader.csv", (7285, 3.428, 3.782, 3.860, 8.211)),
        ("OCAT-MetroExodus.exe-2019-02-20T101522.csv", (2502, 10.200, 11.651, 12.654, 17.945)),
    ],
)
def test_real_captures(name, expected):
    found = figures(REAL / name)
    keys = ("frames", "frame_p50", "frame_p95", "frame_p99", "frame_worst")
    assert [found[key] for key in keys] == pytest.approx(expected, abs=0.00051)


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_frames(file, kind, saved):
    found = figures(file(SAVED_AS[saved](FILES[kind])))
    assert (found["frames"], found["frame_mean"], found["frame_worst"]) == pytest.approx((200, 12, 14))


def test_a_spreadsheet_with_decimal_commas(file):
    text = presentmon(ms=[10.5] * 9).replace(",", ";").replace("10.5", "10,5")
    assert figures(file(text))["frame_mean"] == 10.5


def test_a_torn_last_row_is_dropped(file):
    assert figures(file(presentmon("MsBetweenPresents,Dropped", "{},0".format) + "Game.exe,7,0x1,1"))[
        "frames"
    ] == len(MS)


def test_the_game_is_picked_or_the_choices_are_named(file):
    def more(name, ms):
        return presentmon(ms=ms, name=name).partition("\n")[2]

    with_desktop = presentmon() + more("dwm.exe,2", [5] * 900)
    assert read_run(file(with_desktop)).start.game == "Game.exe"
    two_games = file(with_desktop + more("Other.exe,9", [20] * 150))
    with pytest.raises(GoblinError, match=r"--process.*Game\.exe \(id 7, 200 frames\), Other\.exe"):
        read_run(two_games)
    assert figures(two_games, "other")["frame_mean"] == figures(two_games, "9")["frame_mean"] == 20


def test_a_sampled_log_says_nothing_of_hitches(file, tmp_path):
    path = file(mangohud(lambda i, ms: f"{1000 / ms},{ms},3,{i * 100_000_000}"))
    done = goblin("compare", "--base", path, "--candidate", path, cwd=tmp_path)
    assert done.returncode == 0
    assert "Unchecked (the log holds samples, not every frame): Frame time, p99" in done.stdout


def test_capframex_runs_stay_apart(file):
    runs = [{"CaptureData": {"MsBetweenPresents": [ms] * 5}} for ms in (5, 9)]
    read = read_source(file(json.dumps({"Runs": runs})))
    assert [Samples.of(run, PerfSettings()).metrics()["frame_mean"] for run in read] == [5, 9]


def test_a_folder_of_capframex_for_linux_has_a_description_beside_each_capture(file, tmp_path):
    about = {"game": "Yard", "gpu": "Radeon", "resolution": "1280x720", "timingMode": None, "frameCount": 200}
    file(FILES["CapFrameX for Linux"], "Yard_1.5.csv")
    file(json.dumps(about), "Yard_1.5.json")
    for named in ([tmp_path], sorted(tmp_path.iterdir())):
        (source,) = find_sources(named)
        start = read_run(source).start
        assert start.game == "Yard"
        assert start.machine["gpu"] == "Radeon"
        assert start.display["resolution"] == "1280x720"


def test_a_glitchless_line_in_a_log(file, tmp_path):
    def log(name, p95, errors):
        measure = {"frames": 600, "seconds": 10, "frame_ms": {"p50": 16.78, "p95": p95}, "gpu_ms": None}
        line = json.dumps({"glitchless_measure": measure | {"errors": errors}})
        return file(f"Starting\nLogGlitchless: Display: {line}\nBye\n", name)

    base, slower = log("a.log", 17, []), log("b.log", 25, [{"message": "Boom", "location": "a.gml:3"}])
    done = goblin("compare", "--base", base, "--candidate", slower, "--json", cwd=tmp_path)
    rows = json.loads(done.stdout)["scenarios"][0]["metrics"]
    assert [row["metric"] for row in rows if row["status"] == "fail"] == ["frame_p95", "new_errors"]


def test_an_unknown_file_lists_the_formats(file, tmp_path):
    for command in (["report"], ["compare", "--base", file(FILES["Unreal"], "u.csv"), "--candidate"]):
        done = goblin(*command, file("a,b\n1,2\n"), cwd=tmp_path)
        assert done.returncode == 2
        assert all(name in done.stderr for name in ("PresentMon", "MangoHud", "Unreal", "Glitchless"))


def test_a_capture_can_be_reported_on(file, tmp_path):
    done = goblin("report", file(FILES["Unreal"]), "--json", cwd=tmp_path)
    assert [run["engine"] for run in json.loads(done.stdout)["runs"]] == ["unreal"]
    assert "abc" not in (tmp_path / "playgoblin-report" / "findings.json").read_text()


@pytest.mark.parametrize("kind", FILES)
def test_a_damaged_file_is_read_or_refused_in_words(file, kind):
    rng, outcomes = random.Random(kind), set()
    for _ in range(60):
        text = FILES[kind][: rng.choice([150, 400, 10**6])]
        for _ in range(rng.randrange(4)):
            at = rng.randrange(min(len(text), rng.choice([200, 10**6])))
            junk = rng.choice(["", "\n", ",", '"', "\0", "-", "1e999", "nan", "x", ";"])
            text = text[:at] + junk + text[at + rng.randrange(8) :]
        try:
            outcomes.add(0 < figures(file(text))["frame_mean"] < 1e7)
        except GoblinError as error:
            outcomes.add("capture.csv" in str(error))
    assert outcomes == {True}
