"""Which edited texts are laid out, against an engine in which ten letters fit."""

from types import SimpleNamespace

import pytest

from playgoblin.engines.godot.longer_texts import LongerTexts
from playgoblin.engines.godot.sweeping import _Loading
from playgoblin.project.godot.sweep.texts import SavedTexts
from playgoblin.protocol.messages import (
    Cut,
    CutTexts,
    EngineNames,
    GetNames,
    Inspection,
    LayOut,
    LinkClosedError,
    TreeNode,
)
from tests.project.godot.sweep.projects import code_of

SCENE, LONG = "res://shop.tscn", "Buy this fine thing"


class Engine:
    def ask(self, request):
        if isinstance(request, LayOut):
            self.texts = request.texts
        return CutTexts(
            [Cut(at, "Box", "", 0.5, "the window") for at, text in self.texts.items() if text[10:]]
        )


def outgrown(folder, code, *, was="Buy", now=LONG, is_hidden=False, exported=()):
    script = code if code.startswith("@") else f"func _ready():\n\t{code or 'pass'}\n"
    nodes = [TreeNode("Box", is_hidden=is_hidden), TreeNode("Box/Offer", text=now)]
    inspections = {SCENE: Inspection(nodes=nodes, node_paths=list(exported))}
    texts = LongerTexts(
        SavedTexts(code_of(folder, script), inspections), inspections, {SCENE: {"Box/Offer": was}}
    )
    return [(text, grown.was) for text, grown in texts.outgrown(Engine())]


@pytest.mark.parametrize(
    "code", ["", "$Box/Offer.disabled = true", 'if %Offer.text == "": pass', '$Box/OfferPrice.text = "1"']
)
def test_a_text_that_fitted_and_no_longer_does_is_found(tmp_path, code):
    assert outgrown(tmp_path, code) == [(LONG, "Buy")]


@pytest.mark.parametrize(("was", "now"), [("Buy", "Buy it"), ("Buy this one", LONG), (LONG, LONG)])
def test_one_that_still_fits_or_never_did_is_not(tmp_path, was, now):
    assert outgrown(tmp_path, "", was=was, now=now) == []


@pytest.mark.parametrize(
    "code",
    [
        '$Box/Offer.text = "1"',
        'get_node("Box/Offer").set_text("1")',
        '@onready var price: Label = %Offer\nfunc show_price():\n\tprice.text += "1"',
        '@export var chosen: Label\nfunc show_price():\n\tchosen.text = "1"',
    ],
)
def test_filler_that_a_script_replaces_is_not(tmp_path, code):
    assert outgrown(tmp_path, code, exported=[(".", "chosen", "Box/Offer")]) == []


@pytest.mark.parametrize(("code", "count"), [("", 0), ("$Box.show()", 1)])
def test_a_hidden_one_counts_only_if_a_script_may_show_it(tmp_path, code, count):
    assert len(outgrown(tmp_path, code, is_hidden=True)) == count


def test_a_sweep_whose_engine_ends_during_a_layout_is_not_done(tmp_path):
    class Ending:
        def ask(self, request):
            if isinstance(request, LayOut):
                raise LinkClosedError
            if isinstance(request, GetNames):
                return EngineNames()
            return Inspection(nodes=[TreeNode("Offer", text=LONG)])

    game = SimpleNamespace(model=code_of(tmp_path, "").model, left_out=())
    loading = _Loading(game, [], {"res://main.tscn": {"Offer": "Buy"}})
    with pytest.raises(LinkClosedError):
        loading.go_on(Ending())
    assert not loading.is_done
