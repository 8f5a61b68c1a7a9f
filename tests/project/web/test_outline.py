import json
import random

import pytest

from playgoblin.project.web.outline import outline_of
from playgoblin.project.web.source_map import SourceMap

BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"


def vlq(number):
    rest, digits = abs(number) << 1 | (number < 0), ""
    while True:
        rest, digit = divmod(rest, 32)
        digits += BASE64[digit | 32 if rest else digit]
        if not rest:
            return digits


@pytest.mark.parametrize("seed", range(5))
def test_a_map_gives_back_each_place_that_was_put_in(seed):
    rng = random.Random(seed)
    places = [
        (column, rng.randrange(2), rng.randrange(9000), rng.randrange(200)) for column in range(0, 900, 30)
    ]
    steps = (
        [a - b for a, b in zip(place, last, strict=True)]
        for place, last in zip(places, [(0,) * 4, *places], strict=False)
    )
    mappings = ";" + ",".join("".join(map(vlq, step)) for step in steps)
    sources = ["webpack://game/./src/a.ts", "../../src/b.ts"]
    found = SourceMap(json.dumps({"sources": sources, "mappings": mappings}).encode())
    for column, file, line, own_column in places:
        assert found.origin(2, column + 7) == (["src/a.ts", "src/b.ts"][file], line + 1, own_column)
    assert found.origin(1, 5) is None


def test_an_unchanged_block_keeps_its_number_when_lines_come_before_it():
    code = "function a() { one(); }\nconst b = () => { if (x) two(); else { one(); } };"
    old, new = (outline_of("game.js", text, None).functions for text in (code, f"// 😀\n\n{code}"))
    assert [(function.name, len(function.statements)) for function in old] == [("a", 1), ("b", 3)]
    assert [s.block for function in old for s in function.statements] == [
        s.block for function in new for s in function.statements
    ]
    assert new[1].statements[0].line == 4


@pytest.mark.parametrize("name", ["lib/a.js", "js/phaser-3.60.js", "a.min.js", "node_modules/x/a.js"])
def test_a_library_is_not_the_games_code(name):
    assert outline_of(name, "function a() { b(); }", None).functions == []


def test_the_keys_that_the_code_names():
    code = """e.code === "KeyQ"; e.key == 'f'; e.keyCode === 82; on("keydown-P"); KeyCodes.SHIFT"""
    assert outline_of("a.js", code, None).keys == ["F", "P", "Q", "R", "Shift"]


def test_a_block_ends_at_a_branch_and_after_what_may_wait_or_leave():
    code = """async function play() {
      a();
      for (const b of c) { if (b) break; d(); }
      e(() => { return 1; });
      await f();
      switch (g) { case 1: h(); break; default: return; }
      try { i(); } catch { j(); }
    }"""
    play, _ = outline_of("game.js", code, None).functions
    numbers = {}
    blocks = [(one.line, numbers.setdefault(one.block, len(numbers))) for one in play.statements]
    assert blocks == [
        (2, 0),
        *[(3, 0), (3, 1), (3, 2), (3, 3)],
        (4, 0),
        (5, 0),
        *[(6, 4), (6, 4), (6, 5), (6, 5), (6, 4), (6, 6)],
        *[(7, 7), (7, 7), (7, 8)],
    ]
