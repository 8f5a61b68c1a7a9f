"""Which of a rule's names a browser game's files refuse."""

import pytest

from playgoblin.engines.web.game import WebTarget
from playgoblin.variables.expression import Expression
from playgoblin.variables.triggers import parse_trigger

GAME = {
    "index.html": '<script src="game.js"></script>',
    "game.js": "class Shop { buy() { this.gold = prices.sword; this.stock = []; } }",
    "lib/tween.js": "function ease() {}",
    "items.json": '{"shield": 3}',
}


def names_of(folder, **more):
    for name, text in (GAME | more).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return WebTarget.of_program(folder / "index.html").names()


def fault(names, text):
    return names.why_no_variable(Expression(text).names[0])


@pytest.mark.parametrize(
    "name",
    ["Shop.gold", "Shop.stock.length", "prices.shield", "prices.level3", "screen.Gold", "prices['a b']"],
)
def test_a_name_that_the_game_may_have_is_accepted(tmp_path, name):
    assert fault(names_of(tmp_path), name) == ""


def test_a_word_that_no_script_has_is_refused_with_the_nearest(tmp_path):
    expected = "no script of the game has the word `glod`, of `Shop.glod`; did you mean `gold`?"
    assert fault(names_of(tmp_path), "Shop.glod") == expected


def test_a_library_from_another_host_may_have_any_field_but_no_root(tmp_path):
    names = names_of(tmp_path, **{"index.html": '<script src="https://example.com/phaser.js"></script>'})
    assert fault(names, "Shop.body.velocity") == ""
    assert "did you mean `Shop`?" in fault(names, "Shopp.gold")


def test_nothing_is_refused_beside_code_that_cannot_be_read(tmp_path):
    assert fault(names_of(tmp_path, **{"game.wasm": ""}), "Hero.health") == ""


def test_a_call_is_refused_where_it_is_missing_or_cannot_be_seen(tmp_path):
    names = names_of(tmp_path)
    assert names.why_no_function(parse_trigger("call Shop.buy")) == ""
    assert "did you mean `buy`?" in names.why_no_function(parse_trigger("call Shop.buyy"))
    assert "is in a library" in names.why_no_function(parse_trigger("call ease"))
