import random
import struct
import subprocess
import sys

import pytest

from playgoblin.engines.godot.binary_settings import as_value, decode_settings, encode_settings, text_of
from playgoblin.engines.godot.pack import Pack, find_pack, read_pack
from playgoblin.errors import GoblinError

FIRST_FILES_FLAGS = 139


def packed(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    (empty := path.with_name("nothing")).touch()
    Pack(empty, (4, 5, 1), {}).write(path, files)
    empty.unlink()
    return path


def contents(path):
    pack = read_pack(path)
    return {name: pack.read(name) for name in pack.entries}


@pytest.mark.parametrize("seed", range(5))
def test_a_copy_has_the_changes_and_all_else(tmp_path, seed):
    rng = random.Random(seed)
    files = {f"é{number}/a b.txt": rng.randbytes(rng.randrange(50)) for number in range(20)}
    changes = {name: rng.choice([None, b"new"]) for name in [*rng.sample(list(files), 6), "added"]}
    read_pack(packed(tmp_path / "a.pck", files)).write(tmp_path / "b.pck", changes)
    assert contents(tmp_path / "b.pck") == {
        name: data for name, data in (files | changes).items() if data is not None
    }


def test_a_pack_that_is_cut_short_anywhere_is_refused(tmp_path):
    whole = packed(tmp_path / "a.pck", {"one": b"1", "two": b"22"}).read_bytes()
    for length in range(len(whole)):
        (tmp_path / "a.pck").write_bytes(whole[:length])
        with pytest.raises(GoblinError, match="not a whole Godot pack"):
            read_pack(tmp_path / "a.pck")


@pytest.mark.parametrize(
    ("at", "value", "cause"),
    [
        (20, 1, "encrypted"),
        (20, 4, "only lists its files"),
        (4, 1, "cannot be read here"),
        (4, 5, "cannot be read here"),
        (FIRST_FILES_FLAGS, 1, "encrypted"),
        (FIRST_FILES_FLAGS, 2, "a patch"),
        (FIRST_FILES_FLAGS, 4, "a patch"),
    ],
)
def test_packs_that_cannot_be_played_say_why(tmp_path, at, value, cause):
    data = bytearray(packed(tmp_path / "a.pck", {"one": b"1"}).read_bytes())
    struct.pack_into("<I", data, at, value)
    (tmp_path / "a.pck").write_bytes(data)
    with pytest.raises(GoblinError, match=cause):
        read_pack(tmp_path / "a.pck")


@pytest.mark.parametrize(
    ("pack", "given"),
    [
        ("Hero v1.2.pck", "Hero v1.2.exe"),
        ("Hero v1.2.pck", "Hero v1.2"),
        ("build/Hero.pck", "build"),
        ("Hero v1.2.app/Contents/Resources/Hero.pck", "Hero v1.2.app"),
        ("build/Hero.app/Contents/Resources/Hero.pck", "build"),
    ],
)
def test_the_pack_is_found_from_its_program_or_folder(tmp_path, pack, given):
    packed(tmp_path / pack, {})
    (tmp_path / given).touch()
    assert find_pack(tmp_path / given) == tmp_path / pack


def newer_pack(form, files):
    """As Godot 4.5 and later lay it out: the directory comes last, and offsets count from the pack."""
    body, directory = b"", struct.pack("<I", len(files))
    for name, data in files.items():
        directory += struct.pack("<I8s2Q20x", 8, name.encode(), len(body), len(data))
        body += data
    return struct.pack("<4s5I2Q72x", b"GDPC", form, 4, 7, 1, 2, 112, 112 + len(body)) + body + directory


def windows_program(section, optional_size=240):
    head = struct.pack(f"<2s58xI4s2xH12xH{optional_size + 2}x", b"MZ", 64, b"PE", 3, optional_size)
    table = (struct.pack("<8s12xI16x", *entry) for entry in ((b".text", 1), (b"pck2", 2), (b"pck", 512)))
    return (head + b"".join(table)).ljust(512, b"\0") + section


def signed(pack, slack=0):
    return bytes(slack) + pack + struct.pack("<Q4s", len(pack), b"GDPC") + b"a certificate" * 9


@pytest.mark.parametrize("form", [3, 4])
def test_the_newer_formats_are_read_and_copied(tmp_path, form):
    (tmp_path / "a.pck").write_bytes(newer_pack(form, files := {"one": b"1", "two": b"22"}))
    read_pack(tmp_path / "a.pck").write(tmp_path / "b.pck", {})
    assert contents(tmp_path / "a.pck") == contents(tmp_path / "b.pck") == files
    assert read_pack(tmp_path / "b.pck").engine == (4, 7, 1)


@pytest.mark.parametrize(("slack", "optional_size"), [(0, 240), (7, 224)])
def test_a_signed_program_has_its_pack_in_a_section(tmp_path, slack, optional_size):
    section = signed(newer_pack(4, {"one": b"1"}), slack)
    (program := tmp_path / "Hero.exe").write_bytes(windows_program(section, optional_size))
    (tmp_path / "Hero.console.exe").write_bytes(windows_program(bytes(8)))
    assert find_pack(program) == find_pack(tmp_path) == program
    assert contents(program) == {"one": b"1"}


def test_a_program_without_the_section_has_its_pack_at_its_end(tmp_path):
    pack = newer_pack(3, {"one": b"1"})
    (program := tmp_path / "Hero").write_bytes(b"MZ" * 50 + pack + struct.pack("<Q4s", len(pack), b"GDPC"))
    assert contents(find_pack(program)) == {"one": b"1"}


def test_a_program_with_an_empty_section_has_its_pack_beside_it(tmp_path):
    (tmp_path / "Hero.exe").write_bytes(windows_program(bytes(512)))
    assert packed(tmp_path / "Hero.pck", {}) == find_pack(tmp_path / "Hero.exe")


def made_by_objcopy(folder, kind, section):
    (folder / "section").write_bytes(section)
    words = ["objcopy", "-I", "binary", "-O", kind, "--rename-section", ".data=pck", "section", "made"]
    subprocess.run(words, cwd=folder, check=True)
    return (folder / "made").read_bytes()


@pytest.mark.programs
@pytest.mark.skipif(sys.platform != "linux", reason="it needs GNU's objcopy")
@pytest.mark.parametrize("kind", ["elf32-little", "elf64-little"])
def test_a_linux_program_has_its_pack_in_a_section_and_damage_is_no_crash(tmp_path, kind):
    whole = made_by_objcopy(tmp_path, kind, signed(newer_pack(4, {"one": b"1"}), slack=3))
    (program := tmp_path / "Hero.x86_64").write_bytes(whole)
    assert contents(find_pack(program)) == {"one": b"1"}
    assert_damage_is_no_crash(program)


def test_a_damaged_windows_program_is_no_crash(tmp_path):
    (program := tmp_path / "Hero.exe").write_bytes(windows_program(signed(newer_pack(4, {"one": b"1"}))))
    assert_damage_is_no_crash(program)


def assert_damage_is_no_crash(program):
    whole, outcomes = program.read_bytes(), set()
    for at in range(0, len(whole), 4):
        for damaged in (whole[:at], whole[:at] + b"\xff" * 4 + whole[at + 4 :]):
            program.write_bytes(damaged)
            try:
                outcomes.add("read" if find_pack(program) and read_pack(program) else "not found")
            except GoblinError:
                outcomes.add("refused")
    assert outcomes == {"read", "not found", "refused"}


def test_settings_keep_their_order_and_text():
    settings = {"b/é": as_value("Höhle"), "a": as_value("")}
    again = decode_settings(encode_settings(settings))
    assert list(again.items()) == list(settings.items())
    assert text_of(again, "b/é") == "Höhle"
