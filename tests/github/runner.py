"""Runs a job of an example workflow as GitHub's runner would. Folders stand in for others' actions."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from fnmatch import fnmatch
from pathlib import Path

import yaml

from tests.github.stand_in import REPO, TOKEN
from tests.helpers import ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STAND_INS = {
    "sudo": '[ "$1" = -n ] && [ -z "$SUDO_WANTS_PASSWORD" ] && shift && "$@"',
    "id": "echo 1001",
    "dpkg": "false",
    "apt-get": 'echo "apt-get $1" >>"$SYSTEM_CHANGES"',
    "sysctl": 'if [ "$1" = -n ]; then echo 1; else echo "sysctl $*" >>"$SYSTEM_CHANGES"; fi',
    # As setup-python's is, away from a hosted runner's tool cache.
    "python-of-setup": 'case :$LD_LIBRARY_PATH: in *:"${0%/bin/*}"/lib:*) exec "${0%/*}/python" "$@";; esac\n'
    'echo "cannot open libpython" >&2; exit 127',
}
"""The programs of a fresh Ubuntu 24.04. None of them changes this machine."""


def workflow(name):
    return yaml.safe_load((ROOT / "action" / name).read_text())["jobs"]


class Runner:
    def __init__(self, home, github):
        self.home, self.github, self.summary, self.log = home, github, home / "summary.md", ""
        self.caches, self.has_installed, self.run_number = [], False, 0
        self.is_storage_full, self.used = False, {}
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", home / "python"], check=True)
        (packages,) = (home / "python").glob("lib/*/site-packages")
        (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
        self.programs, self.system_changes = home / "python" / "bin", home / "system-changes.txt"
        self.can_set_up_python = True
        self.system_changes.touch()
        for name, script in STAND_INS.items():
            (self.programs / name).write_text(f"#!/bin/sh\n{script}\n")
            (self.programs / name).chmod(0o755)

    def new_run(self):
        self.run_number += 1
        self.artifacts = self.home / f"artifacts-{self.run_number}"

    def job(self, job, checkouts, context=None, **changes):
        """Returns its exit code. `checkouts` are the folders that its checkout steps bring, in order."""
        self.workspace, self.temp, checkouts = self.home / "work", self.home / "temp", iter(checkouts)
        for folder in (self.workspace, self.temp):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        self.context = {"github.token": TOKEN, "github.run_id": self.run_number, "github.run_attempt": 1}
        self.context |= {"runner.os": "Linux", "github.event_name": "schedule", "github.sha": "a1"}
        self.context |= {
            "runner.environment": "self-hosted" if job["runs-on"] == "self-hosted" else "github-hosted"
        }
        self.context |= context or {}
        self.used = {}
        for step in (step for step in job["steps"] if self._value(step.get("if", "True"))):
            if step["uses"].startswith("actions/checkout@"):
                part = step["with"].get("sparse-checkout", "")
                target = self.workspace / step["with"].get("path", "") / part
                shutil.copytree(next(checkouts) / part, target, dirs_exist_ok=True)
                continue
            assert "playgoblin" in step["uses"]
            folder = self.workspace / step["uses"] if step["uses"].startswith("./") else ROOT
            action = yaml.safe_load((folder / "action.yml").read_text())
            given, outer = step["with"] | changes, dict(self.context)
            assert set(given) <= set(action["inputs"])
            defaults = {name: declared.get("default") for name, declared in action["inputs"].items()}
            if code := self._action(folder, action["runs"]["steps"], defaults | given):
                return code
            self.context = outer | {
                f"steps.{step.get('id')}.outputs.{name}": self._fill(declared["value"])
                for name, declared in action["outputs"].items()
            }
        return 0

    def _action(self, folder, steps, inputs):
        self.context |= {f"inputs.{name}": self._fill(value) for name, value in inputs.items()}
        self.env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
            "GITHUB_ACTION_PATH": str(folder),
            "GITHUB_API_URL": self.github.url,
            "GITHUB_EVENT_NAME": self.context["github.event_name"],
            "GITHUB_SHA": self.context["github.sha"],
            "GITHUB_REPOSITORY": REPO,
            "GITHUB_RUN_NUMBER": str(self.run_number),
            "GITHUB_STEP_SUMMARY": str(self.summary),
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_ENV": str(self.temp / "env"),
            "GITHUB_WORKSPACE": str(self.workspace),
            "RUNNER_TEMP": str(self.temp),
            "RUNNER_ENVIRONMENT": self.context["runner.environment"],
            "RUNNER_TOOL_CACHE": str(self.home / "tools"),
            "PATH": f"{self.programs}{os.pathsep}{os.environ['PATH']}",
            "SYSTEM_CHANGES": str(self.system_changes),
        }
        failure = 0
        for step in steps:
            condition, prefix = step.get("if", "True"), f"steps.{step.get('id')}"
            if (failure and "always()" not in condition) or not self._value(condition):
                self.context[f"{prefix}.outcome"] = "skipped"
                continue
            code, outputs = self._script(step) if "run" in step else self._use(step)
            self.context |= {f"{prefix}.outputs.{name}": value for name, value in outputs.items()}
            self.context[f"{prefix}.outcome"] = "failure" if code else "success"
            failure = failure or (0 if step.get("continue-on-error") else code)
        return failure

    def _fill(self, text):
        def as_text(match):
            value = self._value(match[1])
            return str(value).lower() if isinstance(value, bool) else str(value)

        return re.sub(r"\$\{\{ (.+?) \}\}", as_text, str(text))

    def _value(self, expression):
        """The little of GitHub's expressions that is used here is Python, but for its names and operators."""
        python = re.sub(
            r"[a-z]+(\.[\w-]+)+", lambda name: repr(str(self.context.get(name[0], ""))), expression
        )
        return eval(python.replace("&&", "and").replace("||", "or"), {"always": lambda: True})

    def _script(self, step):
        assert "${{" not in step["run"], "values reach a script through its environment alone"
        if "pip install" in step["run"]:
            if self.has_installed:
                step = step | {"run": re.sub(".*pip install.*", "", step["run"])}
            self.has_installed = True
        env = self.env | {name: self._fill(value) for name, value in step.get("env", {}).items()}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(
            command, cwd=self.workspace, env=env, capture_output=True, text=True, check=False
        )
        self.log += done.stdout + done.stderr
        self.env |= self._take("env")
        return done.returncode, self._take("output")

    def _take(self, name):
        (path := self.temp / name).touch()
        values = dict(line.split("=", 1) for line in path.read_text().splitlines())
        path.unlink()
        return values

    def _use(self, step):
        given = {name: self._fill(value) for name, value in (step["with"] | step.get("env", {})).items()}
        self.used[action := step["uses"].removeprefix("actions/").partition("@")[0]] = given
        match action:
            case "setup-python":
                found = {"python-path": self.programs / "python-of-setup"}
                return (0, found) if self.can_set_up_python else (1, {})
            case "setup-dotnet" | "chickensoft-games/setup-godot":
                pass
            case "cache/restore":
                for kept in [c for c in self.caches if c.name.startswith(given["restore-keys"])][-1:]:
                    shutil.copytree(kept, given["path"], dirs_exist_ok=True)
            case "cache/save":
                self.caches.append(Path(shutil.copytree(given["path"], self.home / given["key"])))
            case "download-artifact":
                matches = [a for a in self.artifacts.iterdir() if fnmatch(a.name, given["pattern"])]
                for kept in matches:  # One alone gets no folder of its own.
                    shutil.copytree(kept, Path(given["path"], kept.name if len(matches) > 1 else ""))
            case "upload-artifact" if self.is_storage_full:
                return 1, {}
            case "upload-artifact":
                hidden = None if given.get("include-hidden-files") == "True" else shutil.ignore_patterns(".*")
                shutil.copytree(given["path"], self.artifacts / given["name"], ignore=hidden)
                return 0, {"artifact-url": f"{self.github.home}/artifacts/{self.run_number}"}
            case other:
                raise AssertionError(f"nothing stands in for {other}")
        return 0, {}
