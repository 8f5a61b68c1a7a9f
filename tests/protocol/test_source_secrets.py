"""A secret is gone from source code and from arguments in every form, and ordinary code stays as it is."""

import json
import random
import shutil
import time

import pytest

from playgoblin.analysis.findings.folders import History, analyze_folders
from playgoblin.config import Config, ListedScenario, ListedStart, RunSettings
from playgoblin.engines.starts import listed_starts, unscrubbed_args
from playgoblin.github.body import Links, section
from playgoblin.protocol.excerpts import Excerpt, read_excerpts, write_excerpts
from playgoblin.protocol.secrets import HIDDEN, Scrubber, stored_args
from playgoblin.protocol.start import Start
from tests.helpers import GAMES, goblin
from tests.playing import godot

GDSCRIPT = [
    'const NAME := "VALUE"',
    'const NAME: String = "VALUE"',
    "var NAME = 'VALUE'",
    '@export var NAME: StringName = &"VALUE"',
    '@export_placeholder("it\'s yours") var NAME := r"VALUE"',
    'static var NAME: String = "VALUE" # It\'s ours.',
    'var headers := {"NAME": "VALUE", "a": 1}',
    'var headers := {NAME = "VALUE"}',
    'var headers := {\n\t"NAME":\n\t\t"VALUE",\n}',
    'settings["NAME"] = "VALUE"',
    'client.NAME = "VALUE"',
    'func log_in(user := "bot", NAME: String = "VALUE") -> void:',
    'const NAME := (\n\t"VALUE"\n\t+ "VALUE"\n)',
    'const NAME: String = \\\n\t"VALUE"',
    'const NAME := """\nVALUE\nVALUE\n"""',
    'var NAME := "VALUE" if is_live else "VALUE"',
    'var NAME: Array[String] = ["VALUE", "VALUE"]',
    'var NAME: String:\n\tget:\n\t\treturn "VALUE"',
    '#const NAME := "VALUE"',
    'if NAME == "VALUE":',
    'config.set_value("account", "NAME", "VALUE")',
    'var body := \'{"NAME": "VALUE"}\'',
    'var NAME := "VALUE".to_utf8_buffer()',
]
OTHERS = [
    'private static readonly string NAME = "VALUE";',
    '[Export] public string NAME { get; set; } = "VALUE";',
    'public string NAME => "VALUE";',
    'public string NAME { get { return "VALUE"; } }',
    'const string NAME =\n    @"VALUE";',
    'string? NAME = $"VALUE";',
    'NAME ??= "VALUE";',
    'new Dictionary<string, string> { { "NAME", "VALUE" }, ["NAME"] = "VALUE" };',
    'LogIn(NAME: "VALUE");',
    'string[] NAME = new string[] { "VALUE", "VALUE" };',
    "export const NAME = `VALUE`",
    "const NAME: Record<string, string> = { live: 'VALUE' };",
    "const NAME = process.env.NAME || 'VALUE'",
    "const NAME = isLive\n  ? 'VALUE'\n  : 'VALUE'",
    "class A { static #NAME = 'VALUE' }",
    "class A {\n  #NAME =\n    'VALUE'\n}",
    "function logIn({ NAME = 'VALUE' } = {}) {}",
    "interface A { NAME?: string = 'VALUE' }",
    "const NAME = atob('VALUE')",
    "headers.set('NAME', 'VALUE')",
    "// const NAME = 'VALUE'",
    "/* old:\n NAME = 'VALUE' */",
    "const quote = /`/;\nconst NAME = 'VALUE'",
    '<p>It\'s here</p><script>const NAME = "VALUE"</script>',
    'static constexpr char NAME[] = "VALUE";',
    'const char* const NAME = u8"VALUE"\n    "VALUE";',
    'const FString NAME = TEXT("VALUE");',
    'std::string NAME{"VALUE"};',
    'std::string NAME("VALUE");',
    'auto NAME = R"x(VALUE)x";',
    '#define NAME "VALUE"',
    '#define NAME TEXT("VALUE")',
    'Client::Client() : NAME(L"VALUE") {}',
]
NAMES = ["API_KEY", "apiKey", "Password", "_db_password", "client_secret", "SECRET", "token", "AuthToken"]
NAMES += ["PASSWORD_LIVE", "private_key"]


@pytest.mark.parametrize("form", GDSCRIPT + OTHERS)
def test_every_form_of_assignment(form):
    scrubber = Scrubber()
    for name in NAMES:
        for value in ("made-up-value-0001", "tangerine", "p@ss:w0rd#(!"):
            code = f'var before = "north"\n{form}\nvar after = "southward"'.replace("NAME", name)
            clean = scrubber.source(code.replace("VALUE", value), is_gdscript=form in GDSCRIPT)
            assert clean == code.replace("VALUE", HIDDEN)
            assert scrubber.source(clean) == clean


@pytest.mark.parametrize(
    ("code", "clean"),
    [
        ('const PASSWORD := "open sesame"', 'const PASSWORD := "[hidden]"'),
        ("const PASSWORD := 20481024", "const PASSWORD := [hidden]"),
        ('const STEAM_KEY := "9F3A77C1B2"', 'const STEAM_KEY := "[hidden]"'),
        ('const ID := "0123456789abcdef0123456789abcdef"', 'const ID := "[hidden]"'),
        ('run(["--password", "tangerine"])', 'run(["--password", "[hidden]"])'),
        ('get("/scores?api_key=tangerine")', 'get("/scores?api_key=[hidden]")'),
        ("# password: tangerine", "# password: [hidden]"),
    ],
)
def test_other_secrets_in_code(code, clean):
    assert Scrubber().source(code, is_gdscript=True) == clean


@pytest.mark.parametrize(
    "code",
    [
        "var token = next_token_of(stream)",
        "var token: Dictionary = tokens[index]",
        'var password := ""',
        'var password: String = $Form.get_node("PasswordField").text',
        'var api_key := OS.get_environment("SCORES_API_KEY")',
        'var secret = answer["secret_value"]',
        'password_label.text = "Enter your password"',
        'if not password: label.text = "Required"',
        'if not password:\n\tprint("Required")',
        'const SAVE_KEY := "high_score"',
        'var secret_door := preload("res://doors/secret_2024.tscn")',
        'var token_type := "identifier"',
        'if token == "(":',
        'var fields := ["password", "username"]',
        'func log_in(password: String, mode := "remember") -> void:',
        'func take_token() -> Token:\n\tprint("something")',
        'var password = field.text\nvar title = "Welcome"',
        'var body := {"password": password, "action": "register"}',
        "const checkPassword = () => { show('Wrong') }",
        'class Secret { string name = "The cellar"; }',
        'void SetPassword(string password) { Log("changed"); }',
    ],
)
def test_ordinary_code_stays(code):
    assert Scrubber().source(code) == code
    assert Scrubber().source(code, is_gdscript=True) == code


def test_any_text_keeps_its_lines():
    rng = random.Random(1)
    parts = [
        *"\"'`\\\n#()[]{}=:,;< ",
        '"""',
        "//",
        "/*",
        "*/",
        'R"(',
        '@"',
        "password",
        "token",
        "if",
        "1234567",
    ]
    for _ in range(2000):
        code = "".join(rng.choices(parts, k=30))
        assert Scrubber().source(code, is_gdscript=rng.random() < 0.5).count("\n") == code.count("\n")


@pytest.mark.parametrize("part", ["/*", '"""x', "\\'", "(", "password=", 'R"(', "1", "a", "# '"])
def test_time_grows_with_the_length_alone(part):
    began = time.process_time()
    Scrubber().source(part * 30_000)
    assert time.process_time() - began < 3


def test_an_excerpt_that_an_older_release_stored_is_scrubbed_as_it_is_read(tmp_path):
    lines = ('const SECRET := "tangerine"', "var token = next_token()")
    write_excerpts(tmp_path, {"a.gd:1": Excerpt(1, 1, lines)})
    clean = ['const SECRET := "[hidden]"', lines[1]]
    assert list(read_excerpts(tmp_path)["a.gd:1"].lines) == clean
    assert Scrubber().report({"source": {"lines": lines, "line": 1}}) == {
        "source": {"lines": clean, "line": 1}
    }


@pytest.mark.parametrize(
    ("args", "stored"),
    [
        ("--password abc --level 2", "--password [hidden] --level 2"),
        ("-apiKey tangerine -token x1", "-apiKey [hidden] -token [hidden]"),
        ("--db-password=a:b password=c", "--db-password=[hidden] password=[hidden]"),
        ("--secret tangerine --again tangerine", "--secret [hidden] --again [hidden]"),
        ("--secret --hard", "--secret --hard"),
        ("--key jump --tokens 5 --secret-room cellar", "--key jump --tokens 5 --secret-room cellar"),
    ],
)
def test_an_argument_is_hidden_and_comes_back_for_a_replay(args, stored):
    given = tuple(args.split())
    line = json.dumps({"type": "run_start", "data": {"started_from": {"args": given}}}).encode()
    written = json.loads(Scrubber(args=given).event(line))["data"]["started_from"]["args"]
    assert written == stored.split()
    assert unscrubbed_args(written, Config(run=RunSettings(args=given))) == given
    assert Start(args=tuple(written)).has_the_args_of(Start(args=given))


def test_a_printed_command_line_is_scrubbed():
    assert Scrubber().text("game --password tangerine -v") == "game --password [hidden] -v"
    assert Scrubber().text('["--api-key", "tangerine"]') == '["--api-key", "[hidden]"]'


def test_starts_that_differ_only_in_a_secret_each_get_their_own(tmp_path):
    config = Config(
        run=RunSettings(args=("--password", "shared")),
        start=(ListedStart(args=("--token", "first")), ListedStart(args=("--token", "second"))),
        scenario=(ListedScenario("duel", args=("--secret", "third")),),
    )
    for start in listed_starts(config, tmp_path):
        unnamed = unscrubbed_args(stored_args(start.args), config)
        assert unscrubbed_args(unnamed, config, start.name) == start.args
    assert unscrubbed_args(["--secret", HIDDEN, "--pwd", HIDDEN], config) == (
        "--secret",
        "third",
        "--pwd",
        HIDDEN,
    )


def test_a_night_writes_and_sends_no_secret_and_a_replay_gets_its_arguments(tmp_path):
    game = shutil.copytree(GAMES / "nights" / "secret-in-source", tmp_path / "game")
    # The error now needs the real password, and the game prints it.
    guard = '\tprint(OS.get_cmdline_user_args()[-2])\n\tif OS.get_cmdline_user_args()[-2].ends_with("4"):\n\t'
    script = (game / "main.gd").read_text()
    (game / "main.gd").write_text(script.replace("\tboard.call", f"{guard}\tboard.call"))
    out = tmp_path / "out"
    flags = ["--runs", 1, "--minutes", 0.02, "--headless", "--proof-minutes", 0, "--out", out]
    printed = goblin("run", game, "--godot", godot(), *flags).stdout
    assert goblin("verify", out, "--godot", godot()).returncode == 1
    report = analyze_folders(list((out / "runs").iterdir()), Config(), History.of(tmp_path / "none", None))
    issue = "".join(section(found, report.as_report(), Links()) for found in report.findings)
    assert 'const SECRET = "[hidden]"' in issue
    assert "made-up-value" not in issue + printed
    assert [path for path in out.rglob("*") if path.is_file() and b"made-up-value" in path.read_bytes()] == []
