"""What is read from a browser game's folder, to tell one build from another."""

import os
import subprocess

import pytest

from playgoblin.config import Config
from playgoblin.engines.launch import RunPlan, never
from playgoblin.engines.targets import open_project
from playgoblin.errors import GoblinError
from playgoblin.night.change import change_since
from playgoblin.project.web.folder import WebFolder
from playgoblin.project.web.sources import WebSources
from tests.night.test_slips import commit, slip

SHOP = """const PRICE = 10; // In gold.
class Shop {
  gold = 100;
  buy(count) {
    if (this.gold < PRICE) return;
    const cost = count * PRICE; /* All at once. */
    this.gold -= cost;
  }
}
addEventListener("keyup", () => console.log("up"));
addEventListener("keydown", () => console.log("down"));
window.shop = new Shop();
"""


def folder_with(home, files):
    for name, text in files.items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(text)
    return WebFolder(home, [home / name for name in files])


def bundle(home, source):
    esbuild = os.path.join(os.environ["NODE_PATH"], ".bin", "esbuild")  # noqa: PTH118
    flags = ["--bundle", "--minify", "--sourcemap", "--outfile=dist/built.js"]
    subprocess.run([esbuild, source, *flags], cwd=home, check=True, capture_output=True)
    (home / "dist" / "index.html").write_text('<script src="built.js"></script>')


def changed(folder):
    target, _ = open_project(str(folder), None, None, "")
    with target.opened() as game:
        swept = target.sweep(RunPlan(game, folder / "run", Config(), "none"), never, None)
        return change_since("HEAD", target, game, swept, None)


def test_a_page_is_parted_into_functions_declarations_and_markup(tmp_path):
    page = f'<p id="purse">Gold</p><!-- Later. -->\n<script>\n{SHOP}</script>'
    folder = folder_with(tmp_path, {"index.html": page})
    parts = {part.key: part.passages for part in WebSources(folder).parts("index.html")}
    assert [(one.text, one.line, one.depth) for one in parts["Shop.buy()"]] == [
        ("buy(count)", 6, 0),
        ("if (this.gold < PRICE)", 7, 1),
        ("return", 7, 2),
        ("const cost = count * PRICE", 8, 1),
        ("this.gold -= cost", 9, 1),
    ]
    (buy,) = (function for function in folder.code().functions if function.name == "buy")
    assert [one.block for one in parts["Shop.buy()"][1:]] == [one.block for one in buy.statements]
    assert parts["PRICE"][0].text == "const PRICE = 10"
    assert parts["Shop"][0].text.split() == ["class", "Shop", "{", "gold", "=", "100", "}"]
    assert "Later" not in parts[""][0].text
    assert WebSources(folder).declared_in("index.html") == {"purse", "PRICE", "Shop", "gold", "buy", "shop"}


def test_a_library_is_taken_as_a_whole(tmp_path):
    sources = WebSources(folder_with(tmp_path, {"lib/shop.js": SHOP}))
    assert sources.parts("lib/shop.js") is None
    assert not sources.declared_in("lib/shop.js")


def test_only_the_edited_statements_are_changed_lines(tmp_path):
    folder_with(tmp_path, {"index.html": '<script src="shop.js"></script>', "shop.js": SHOP})
    commit(tmp_path, "Open the shop")
    slip(tmp_path, "shop.js", "gold -= cost", "gold += cost")
    slip(tmp_path, "shop.js", "count * PRICE; /* All at once. */", "count*PRICE")
    assert [(script, line) for script, line, _ in changed(tmp_path).lines] == [("shop.js", 7)]


@pytest.mark.parametrize("source", ["src/shop.js", "src/shop.ts"])
def test_a_bundle_that_git_ignores_is_known_by_its_sources(tmp_path, source):
    text = SHOP.replace("(count)", "(count: number): void") if source.endswith(".ts") else SHOP
    folder_with(tmp_path, {source: text, ".gitignore": "dist"})
    commit(tmp_path, "Open the shop")
    slip(tmp_path, source, "gold -= cost", "gold += cost")
    bundle(tmp_path, source)
    change = changed(dist := tmp_path / "dist")
    ((script, line, block),) = change.lines
    assert (change.changed, script, line) == ([source], source, 7)
    sources = WebSources(WebFolder(dist, [dist / "built.js"]))
    passages = (passage for part in sources.parts(source) for passage in part.passages)
    assert [passage.block for passage in passages if "+= cost" in passage.text] == [block]
    assert not sources.is_used("built.js")
    (dist / "built.js.map").unlink()
    with pytest.raises(GoblinError, match="git ignores"):
        changed(dist)
