"""Compiles the cores into simulated games, laid out as each engine lays out a build."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from PIL import Image

from tests.helpers import ROOT

UNITY = ROOT / "engine_writers" / "unity"
UNREAL = ROOT / "engine_writers" / "unreal" / "PlayGoblin" / "Source" / "PlayGoblin"
SIMULATED = ROOT / "fixtures" / "simulated"
# As Unreal builds a plugin.
CPP = "g++ -std=c++20 -fno-exceptions -fno-rtti -Wall -Wextra -Wshadow -Wundef -Werror".split()  # noqa: SIM905


def call(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def dotnet():
    assert os.environ.get("DOTNET_ROOT"), "these tests need DOTNET_ROOT; tools/test sets it"
    return Path(os.environ["DOTNET_ROOT"])


def csharp(out, sources, *flags, pack="NETStandard.Library.Ref"):
    """As Unity compiles: C# 9 against .NET Standard 2.1."""
    compiler = max(dotnet().glob("sdk/*/Roslyn/bincore/csc.dll"))
    references = [f"-r:{path}" for path in dotnet().glob(f"packs/{pack}/*/ref/*/*.dll")]
    options = ["-nologo", "-nostdlib", "-langversion:9", "-warnaserror", "-target:library", f"-out:{out}"]
    call(dotnet() / "dotnet", compiler, *options, *references, *flags, *sources)
    return out


def unity_core(folder):
    return csharp(folder / "PlayGoblin.Core.dll", UNITY.glob("Runtime/Core/*.cs"), "-optimize")


def unity_player(folder):
    (data := folder / "Yard_Data").mkdir()
    command = csharp_program(data / "Yard.dll", SIMULATED.glob("unity/*.cs"), f"-r:{unity_core(data)}")
    return _starter(folder / "Yard.x86_64", data, *command)


def csharp_program(out, sources, *flags):
    """Returns the command that runs it."""
    csharp(out, sources, "-target:exe", *flags, pack="Microsoft.NETCore.App.Ref")
    runtime = max(dotnet().glob("shared/Microsoft.NETCore.App/*"))
    framework = {"name": runtime.parent.name, "version": runtime.name}
    out.with_suffix(".runtimeconfig.json").write_text(
        json.dumps({"runtimeOptions": {"framework": framework}})
    )
    return [dotnet() / "dotnet", out]


def unreal_headers(folder):
    """Leads the adapter's engine headers to our declarations. Returns the compiler's flags."""
    sources = {path.name: path.read_text() for path in UNREAL.glob("P*/*.*")}
    for header in set(re.findall(r'#include "(?!GoblinCore)(.*)"', "".join(sources.values()))) - set(sources):
        (folder / header).parent.mkdir(parents=True, exist_ok=True)
        (folder / header).write_text('#include "Unreal.h"\n')
    return [f"-I{place}" for place in (folder, Path(__file__).parent / "unreal_api", UNREAL / "Public")]


def unreal_package(folder):
    (folder / "Engine").mkdir()
    (binaries := folder / "Yard" / "Binaries").mkdir(parents=True)
    sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS"]
    call(
        *CPP,
        *sanitizers,
        "-I",
        UNREAL / "Private",
        SIMULATED / "unreal" / "Game.cpp",
        "-o",
        binaries / "Yard",
    )
    return _starter(folder / "Yard.sh", binaries, binaries / "Yard")


def _starter(path, pictures, *command):
    Image.effect_noise((64, 36), 60).convert("RGB").save(pictures / "picture.jpg")
    words = " ".join(f"'{word}'" for word in command)
    path.write_text(f'#!{shutil.which("sh")}\nexec {words} "$@"\n')
    path.chmod(0o755)
    return path
