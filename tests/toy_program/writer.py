"""The toy game's program. It follows docs/PROTOCOL.md and imports nothing of PlayGoblin's, so it starts fast.

Its first argument is a file in which it notes what no run folder keeps. The second has its build's words.
"""

import json
import socket
import sys
from pathlib import Path

from yard import BINDINGS, FPS, Yard

WINDOW = [320, 180]
FRAMES_A_POSITION = 15
FRAMES_TO_READ_A_TEXT = 30
FRAMES_TO_JUDGE_A_CLICK = 45
REQUESTS = [
    "step",
    "end",
    "bindings",
    "bodies",
    "follow",
    "rays",
    "screen",
    "event",
    "film",
    "show",
    "hand_over",
]


class RunEndedError(Exception):
    """With the reason."""


class Writer:
    def __init__(self, notes, built_with, flags, args):
        self.notes, self.built_with, self.flags = notes, built_with, flags
        self.folder = Path(flags["out"])
        self.events = (self.folder / "events.jsonl").open("x", encoding="utf-8")
        self.seq = self.frame = 0
        self.held, self.pointer, self.followed = [], None, None
        self.due_clicks, self.told_texts = {}, set()
        is_tape_alone = "tape" in flags and "port" not in flags
        purpose = flags.get("purpose", "replay" if is_tape_alone else "explore")
        scene = flags.get("scene", "title")
        origin = {"name": flags.get("start", ""), "scene": flags.get("scene", ""), "args": args}
        self.log(
            "run_start",
            protocol=2,
            engine="toy",
            run_id=self.folder.name,
            seed=int(flags["seed"]),
            scene=scene,
            purpose=purpose,
            source="tape" if is_tape_alone else "pilot",
            started_from=origin | {"tape": Path(flags.get("tape", "")).parent.name},
            drawn="none",
            fast_forward=True,
            fixed_fps=FPS,
            records=["input", "error", "text", "click"],
        )
        saved_text = Path(flags["save"], "text").read_text() if "save" in flags else ""
        self.game = Yard(self.words_for(purpose, args), self.log, scene, saved_text)

    def words_for(self, purpose, args):
        words = {*self.built_with.split(), *args}
        if purpose == "replay" and "shy" in words:
            words -= {"chest", "sign"}
        if purpose == "replay" and "fickle" in words:
            self.note("replay")
            if self.notes.read_text().count("replay") % 2 == 1:
                words.discard("chest")
        return words

    def note(self, line):
        with self.notes.open("a") as notes:
            print(line, file=notes)

    def log(self, event_type, /, detail="", pos=None, **data):
        self.seq += 1
        event = {"seq": self.seq, "t": round(self.frame / FPS, 4), "type": event_type, "detail": detail}
        if pos:
            event["pos"] = pos
        print(json.dumps(event | {"data": data}), file=self.events, flush=True)

    def play(self):
        try:
            if "tape" in self.flags:
                self.play_tape()
            if "port" in self.flags:
                self.obey_the_pilot()
            raise RunEndedError("completed")
        except RunEndedError as ending:
            self.log("run_end", str(ending), frame=self.frame)

    def play_tape(self):
        events = [json.loads(line) for line in Path(self.flags["tape"]).read_text("utf-8").splitlines()]
        cues = [event for event in events if event["type"] in ("input", "player_found", "run_end")]
        last_frame = int(self.flags.get("tape-frames", cues[-1]["data"]["frame"]))
        for cue in cues:
            data = cue["data"]
            if data["frame"] > last_frame:
                break
            self.run_frames(data["frame"] - self.frame)
            if cue["type"] == "player_found":
                self.follow(cue["detail"], data["gravity"], data["guessed"])
            elif cue["type"] == "input" and self.frame < last_frame:
                self.apply(data["hold"], data.get("pointer"))
        self.run_frames(last_frame - self.frame)

    def obey_the_pilot(self):
        with socket.create_connection(("127.0.0.1", int(self.flags["port"]))) as link:
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

            def send(message):
                link.sendall(json.dumps(message).encode() + b"\n")

            send({"token": self.flags["token"], "link": 1, "supports": REQUESTS})
            send(self.state())
            for line in link.makefile("rb"):
                arguments = json.loads(line)
                name = arguments.pop("do")
                send(getattr(self, name)(**arguments) if name in REQUESTS else {"error": "unknown request"})
        raise RunEndedError("stopped")

    def state(self):
        state = {
            "frame": self.frame,
            "t": self.frame / FPS,
            "scene": self.game.scene,
            "loads": self.game.loads,
        }
        if self.followed and self.game.pos:
            state["player"] = {"pos": self.game.pos, "grounded": True}
        return state

    def aimed_at(self):
        return next((label for label, point in self.game.buttons().items() if point == self.pointer), "")

    def apply(self, hold, pointer):
        if hold != self.held or pointer:
            self.log("input", frame=self.frame, hold=hold, pointer=pointer)
        self.pointer = pointer or self.pointer
        if "mouse:left" in hold and "mouse:left" not in self.held and (label := self.aimed_at()):
            self.due_clicks[self.frame + FRAMES_TO_JUDGE_A_CLICK] = label
            self.game.click(label)
        self.held = hold

    def run_frames(self, frames):
        for _ in range(frames):
            self.frame += 1
            loads = self.game.loads
            self.game.tick(self.held)
            if self.followed and self.game.loads != loads:
                self.follow(*self.followed)
            if self.game.has_quit:
                raise RunEndedError("quit")
            self.record()

    def record(self):
        if label := self.due_clicks.pop(self.frame, None):
            self.log("click", label, path=f"/{label}", changes=["text"], wired=True)
        if self.game.frames_in_scene >= FRAMES_TO_READ_A_TEXT:
            for text in set(self.game.texts()) - self.told_texts:
                self.told_texts.add(text)
                self.log("text", text, path=f"/{self.game.scene}/Label")
        if self.frame % FRAMES_A_POSITION == 0 and "player" in self.state():
            self.log("pos", pos=self.game.pos, grounded=True)

    # The link's requests.

    def step(self, frames, hold, pointer=None, **_):
        self.apply(hold, pointer)
        self.run_frames(frames)
        return self.state()

    def end(self, reason):
        raise RunEndedError(reason)

    def bindings(self):
        return {"bindings": [{"action": action, "inputs": [key]} for action, key in BINDINGS.items()]}

    def bodies(self):
        hero = {"path": "/Hero", "space": "3d", "pos": self.game.pos, "hints": ["solid", "reads_input"]}
        return {"bodies": [hero] if self.game.pos else []}

    def follow(self, path, gravity, guessed):
        self.followed = (path, gravity, guessed)
        body = {"frame": self.frame, "space": "3d", "gravity": gravity, "size": [0.8, 1.6, 0.8]}
        body["guessed"] = guessed
        self.log("player_found", path, **body)
        return {"body": body, "state": self.state()}

    def rays(self, rays, from_inside):
        ends = [(rays[at : at + 3], rays[at + 3 : at + 6]) for at in range(0, len(rays), 6)]
        return {
            "distance": [self.game.ray(start, end, from_inside) for start, end in ends],
            "up": [1 if end[1] < start[1] else 0 for start, end in ends],
        }

    def screen(self, **_):
        buttons = [
            {"path": f"/{label}", "label": label, "point": at} for label, at in self.game.buttons().items()
        ]
        aimed_at = f"/{self.aimed_at()}" if self.aimed_at() else ""
        return {"size": WINDOW, "buttons": buttons, "texts": self.game.texts(), "aimed_at": aimed_at}

    def event(self, type, detail, pos, data):
        self.log(type, detail, pos, **json.loads(data))
        return {}

    def film(self):
        from PIL import Image

        (self.folder / "film").mkdir(exist_ok=True)
        Image.new("RGB", WINDOW, (0, self.frame % 256, 200)).save(self.folder / "film" / f"{self.frame}.jpg")
        return {}

    def show(self):
        self.note(f"shown from {self.frame / FPS}")
        return {}

    def hand_over(self):
        self.note(f"handed over at {self.frame / FPS}")
        raise RunEndedError("stopped")


def main(notes, built_with, *arguments):
    prefix = "--playgoblin-"
    flags = dict(word.removeprefix(prefix).split("=", 1) for word in arguments if word.startswith(prefix))
    args = [word for word in arguments if not word.startswith("--playgoblin")]
    Writer(Path(notes), built_with, flags, args).play()


if __name__ == "__main__":
    main(*sys.argv[1:])
