"""A game's output reaches its log whole and scrubbed, however it is cut up on the way."""

import os
import sys

from playgoblin.engines.box.relay import Relay
from playgoblin.engines.process import GameProcess
from playgoblin.protocol.secrets import Scrubber

GAME = r"""
import os, time
os.write(1, b"first\nlogin with ghp_abc")
time.sleep(0.1)
os.write(1, b"defghijkl\n")
for number in range(5000):
    os.write(1, b"line %d\n" % number)
os.write(1, b"no line end")
"""


def test_no_line_is_lost_and_a_secret_that_comes_in_two_parts_is_hidden(tmp_path):
    relay, command = Relay(tmp_path / "raw", tmp_path, Scrubber()), [sys.executable, "-c", GAME]
    with GameProcess(command, os.environ, relay, hang_seconds=60, should_stop=lambda: False) as process:
        process.wait()
    lines = ["first", "login with [hidden]", *(f"line {number}" for number in range(5000)), "no line end"]
    assert (tmp_path / "engine.log").read_text().split("\n") == lines
    assert list(process.tail)[-2:] == lines[-2:]
