"""Each launch sees the project as it was, whatever the last one did to it."""

import random
import shutil

from playgoblin.engines.godot.mirrors import LARGE_BYTES, Mirrors


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def spoil(folder, rng):
    path = rng.choice(sorted(folder.rglob("*")))
    way = rng.choice(["add", "append", "remove", "swap"])
    if way == "add":
        (path.parent / f"save-{rng.random()}").write_text("new")
    elif way == "append" and path.is_file():
        with path.open("ab") as file:
            file.write(b"more")
    else:
        was_folder = path.is_dir()
        (shutil.rmtree if was_folder else type(path).unlink)(path)
        if way == "swap":
            path.touch() if was_folder else path.mkdir()


def test_whatever_a_launch_does_is_undone(tmp_path):
    source, rng = tmp_path / "source", random.Random(1)
    (source / "art" / "deep").mkdir(parents=True)
    for name, size in {"main.gd": 9, "a.cfg": 5, "art/deep/x": 3, "art/big.bin": LARGE_BYTES, "b": 1}.items():
        (source / name).write_bytes(rng.randbytes(size))
    wanted = contents(source)
    mirrors = Mirrors.of(shutil.copytree(source, tmp_path / "scratch" / "game"), source)
    for _ in range(100):
        with mirrors.one(None) as mirror:
            assert contents(mirror) == wanted
            for _ in range(3):
                spoil(mirror, rng)
    assert contents(source) == wanted


def test_launches_at_one_time_share_only_the_large_files_that_no_script_names(tmp_path):
    (copy := tmp_path / "game").mkdir()
    for name in ("music.bin", "world.db"):
        (copy / name).write_bytes(bytes(LARGE_BYTES))
    mirrors = Mirrors.of(copy, copy, lambda name: name == "world.db")
    with mirrors.one(None) as first, mirrors.one(None) as second:
        assert (first / "music.bin").samefile(second / "music.bin")
        assert not (first / "world.db").samefile(second / "world.db")
