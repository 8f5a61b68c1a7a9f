"""What a script is found to declare."""

import pytest

from playgoblin.project.web.declarations import declarations_of


def declared(code):
    return declarations_of("game.js", code, None)


@pytest.mark.parametrize(
    "code",
    [
        "class Shop { buy() {} }",
        "class Shop { buy = () => {} }",
        "const Shop = { buy() {} }",
        "Game.Shop = { buy: function () {} }",
        "Shop.prototype.buy = function () {}",
        "Shop.prototype = { buy: function () {} }",
        "function Shop() { this.buy = function () {} }",
    ],
)
def test_a_method_is_known_by_its_class_however_that_is_written(code):
    assert len(declared(code).functions["Shop.buy"]) == 1


def test_a_closure_has_only_the_variables_that_outlive_its_call():
    (closure,) = declared("function start() { let größe = 0, spare = 1; onclick = () => größe++; }").closures
    assert list(closure.variables) == ["größe"]
    assert closure.keeps_state


def test_what_is_assigned_is_a_global_or_a_field():
    found = declared("let known; known = 1; window.best = 2; lives = 3; sprite.hp -= 1;")
    assert found.globals == ["best", "lives"]
    assert found.fields == ["hp"]


def test_a_minifiers_names_are_left_out():
    assert list(declared("var a = 1, score = 2;" + "a++;" * 100).variables) == ["score"]
