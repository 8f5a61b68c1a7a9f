"""Where a Unity player keeps its PlayerPrefs on Windows and macOS. No variable redirects either place."""

import locale
import plistlib
import subprocess
from pathlib import Path

import msgspec

from playgoblin.errors import GoblinError
from playgoblin.project.unity.files import names_of

PATIENCE_S = 120


class RegistryKey(msgspec.Struct, frozen=True, tag=True):
    """Through reg.exe, since `winreg` cuts Unity's floats, which are DWORDs of eight bytes, to four."""

    name: str

    @property
    def suffix(self) -> str:
        return ".reg"

    def export(self, draft: Path) -> bool:
        """Returns whether there was anything."""
        if not self._exists():
            return False
        _call("reg.exe", "export", self.name, str(draft), "/y")
        return True

    def clear(self) -> None:
        if self._exists():
            _call("reg.exe", "delete", self.name, "/f")

    def load(self, file: Path) -> None:
        _call("reg.exe", "import", str(file))

    def _exists(self) -> bool:
        if _run("reg.exe", "query", self.name).returncode == 0:
            return True
        _call("reg.exe", "query", r"HKCU\Software")  # A reg.exe that is forbidden fails in the same way.
        return False


class DefaultsDomain(msgspec.Struct, frozen=True, tag=True):
    """Through `defaults`, since the system caches the file, and would write over a change to it."""

    name: str

    @property
    def suffix(self) -> str:
        return ".plist"

    def export(self, draft: Path) -> bool:
        """Returns whether there was anything."""
        draft.write_bytes(values := self._read())
        return b"<key>" in values

    def clear(self) -> None:
        if b"<key>" in self._read():
            _call("defaults", "delete", self.name)

    def load(self, file: Path) -> None:
        _call("defaults", "import", self.name, str(file))

    def _read(self) -> bytes:
        return _call("defaults", "export", self.name, "-")


Store = RegistryKey | DefaultsDomain


def stores_of(player: Path, data: Path) -> list[Store]:
    """None on Linux, where they are a file among the saves."""
    if player.suffix.lower() == ".exe":
        key = "\\".join(["HKCU", "Software", *names_of(data)])
        # Unity may pass a name's UTF-8 off as the system's code page.
        misread = key.encode().decode(locale.getencoding(), "replace")
        return [RegistryKey(name) for name in dict.fromkeys([key, misread])]
    if player.parent.name != "MacOS":
        return []
    info = player.parents[1] / "Info.plist"
    try:
        bundle = plistlib.loads(info.read_bytes())["CFBundleIdentifier"]
    except Exception:  # The parser has many ways to fail.
        raise GoblinError(f"cannot keep your PlayerPrefs safe: {info} names no bundle") from None
    # Unity's manual has named both.
    return [DefaultsDomain(name) for name in dict.fromkeys([bundle, ".".join(["unity", *names_of(data)])])]


def _call(*command: str) -> bytes:
    done = _run(*command)
    if done.returncode:
        reason = done.stderr.decode("utf-8", "replace").strip()
        raise GoblinError(f"`{' '.join(command)}` failed: {reason}")
    return done.stdout


def _run(*command: str) -> subprocess.CompletedProcess[bytes]:
    try:
        # Its own session keeps the terminal's Ctrl-C away, which would read as a key that is missing.
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=PATIENCE_S,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GoblinError(f"cannot run {command[0]}, which keeps your PlayerPrefs safe: {error}") from None
