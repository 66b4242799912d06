"""Clicks, types and switches scenes at random in the real window. Usage: soak.py PROGRAM [SECONDS] [SEED]

It fails if the viewer ends, stops drawing, or needs ever more memory. The seed fixes the dice, but what lies under the
pointer also depends on timing, so a failure prints the actions that led to it.
"""

import collections
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from window_driver import PATIENCE, WindowCase, main

ROOT = Path(__file__).resolve().parents[2]
WIDTH, HEIGHT = 1280, 720
ROUNDS = 18  # Memory is read after each, in the same small scene.
HUGE = ("_100k", "_1m")  # Without a GPU, a step of these scenes takes longer than the window has to answer.
LARGEST = ("spheres_10k", "pyramid_5050", "boxes_2k", "hair", "crowd")
MOST_GROWTH = 0.05  # From the middle third of the rounds to the last. The first third fills caches and pools.

KEYS = [
    *"abcdefghijklmnopqrstuvwxyz",
    *("space", "space", "space", "period", "comma", "Home", "End", "plus", "minus", "Escape", "Escape", "F1"),
    *("Left", "Right", "Up", "Down", "Delete", "Return", "shift+n", "shift+v", "bracketleft", "bracketright"),
    *("ctrl+z", "ctrl+y", "ctrl+d", "ctrl+s", "ctrl+shift+s", "ctrl+o"),
]
VALUES = ["0", "1", "-1", "0.5", "3", "40", "1e-9", "1e30", "-1e308", "nan", "inf", "a", "%s%n", "a##b", "=1+1"]
FILES = [
    "tests/viewer/cart.urdf",
    "tests/recording/released/*.jrec",
    "tests/fuzz/seeds/scene/*",
    "tests/fuzz/seeds/urdf/gripper.urdf",
    "tests/fuzz/seeds/csv/hook.csv",
    "tests/io/meshes/corner.*",
    "assets/model.json",
]

# All that may be clicked in a file dialog. The rest could lead out of the temporary folder, to the user's own files.
IN_DIALOG = re.compile(r"file .*|cancel|open chosen|save chosen|replace|all files")


class Soak(WindowCase):
    seconds, seed = 600, 1

    def first_scene(self):
        self.work = self.folder / "work"
        self.work.mkdir()
        for path in (path for pattern in FILES for path in ROOT.glob(pattern)):
            shutil.copy(path, self.work)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(self.work)
        kept = {name: value for name, value in self.environment.items() if not name.startswith("XDG_")}
        self.environment = {**kept, "HOME": str(self.work)}
        return ["cue_ball", "--history-mb", "64"]

    def state(self):
        return self.until("it draws", lambda _: True)

    def settle(self):
        """Waits until the last action has been drawn, so that the next is chosen from what really shows."""
        for _ in range(3):
            drawn = self.probe.stat().st_mtime_ns
            deadline = time.monotonic() + PATIENCE
            while self.probe.stat().st_mtime_ns == drawn:
                self.assertIsNone(self.viewer.poll(), "the viewer ended")
                self.assertLess(time.monotonic(), deadline, "the viewer stopped drawing")
                time.sleep(0.01)
                if time.time_ns() - drawn > 1e9:  # At rest it draws nothing until the pointer moves.
                    self.xdo("mousemove_relative", "--", 1, 0, "mousemove_relative", "--", -1, 0, "sleep", 0.2)

    def xdo(self, *words):
        if words[0] != "mousemove_relative":
            self.latest.append(" ".join(map(str, words)))
        super().xdo(*words)

    def anywhere(self):
        return self.dice.uniform(2, WIDTH - 2), self.dice.uniform(2, HEIGHT - 2)

    def on_control(self, anchors):
        """Prefers those that have been used least."""
        shown = {name: box for name, box in anchors.items() if 0 <= box[0] < WIDTH and 0 <= box[1] < HEIGHT - 4}
        shown = {name: box for name, box in shown.items() if not name.endswith(HUGE)}
        if not shown:
            return 2, 2
        (name,) = self.dice.choices(list(shown), [1 / (1 + self.controls[name]) for name in shown])
        self.controls[name] += 1
        self.latest.append(f"# {name}")
        x, y, width, height = shown[name]
        return min(x + width * self.dice.uniform(0.05, 0.95), WIDTH - 2), min(y + height / 2, HEIGHT - 2)

    def on_body(self, state):
        world = self.dice.choice(state["worlds"])
        things = [*world["bodies"].values(), *world["contacts"], *world["joints"], *world["arms"]]
        pixels = [thing["pixel"] for thing in things if thing["pixel"] and None not in thing["pixel"]]
        pixels = [(x, y) for x, y in pixels if 2 < x < WIDTH - 2 and 2 < y < HEIGHT - 2]
        return self.dice.choice(pixels) if pixels else self.anywhere()

    def holding(self, key, act, *arguments):
        self.xdo("keydown", key)
        act(*arguments)
        self.xdo("keyup", key)

    def open_file(self, path):
        self.latest.append(f"# drop {path.name}")
        self.drop(path)

    def enter(self, text):
        self.xdo("key", "ctrl+a", "type", "--", text)
        self.xdo("key", "Return")
        for _ in range(len(text) + 1):  # It may take a frame for each key.
            self.settle()
            if not self.state()["typing"]:
                break

    def search_scene(self, state):
        if "search" not in state["anchors"]:
            return self.xdo("key", "bracketright")
        self.click(self.on_control({"search": state["anchors"]["search"]}))
        self.settle()
        return self.enter(self.dice.choice(self.scenes)) if self.state()["typing"] else None

    def act_in_dialog(self, state):
        if self.dice.random() < 0.25 or not Path(state["dialog"] or self.work).is_relative_to(self.work):
            self.xdo("key", "Escape")
        else:
            self.click(
                self.on_control({name: box for name, box in state["anchors"].items() if IN_DIALOG.fullmatch(name)})
            )

    def act(self, state):
        dice, anchors = self.dice, state["anchors"]
        if state["dialog"] or "save name" in anchors or "replace" in anchors:
            return self.act_in_dialog(state)
        if state["typing"]:
            return self.enter(dice.choice(VALUES))
        if not anchors.keys() & {"restart", "help"} and dice.random() < 0.5:
            return self.xdo("key", "Tab")
        actions = [
            (36, lambda: self.click(self.on_control(anchors))),
            (5, lambda: self.click(self.on_control(anchors), 3)),
            (6, lambda: self.drag(self.on_control(anchors), self.anywhere())),
            (8, lambda: self.click(self.on_body(state))),
            (3, lambda: self.holding("ctrl", self.drag, self.on_body(state), self.anywhere())),
            (3, lambda: self.holding("shift", self.click, self.on_body(state))),
            (4, lambda: self.click(self.anywhere(), dice.randint(1, 3))),
            (3, lambda: self.drag(self.anywhere(), self.anywhere(), dice.randint(1, 3))),
            (
                4,
                lambda: self.xdo("mousemove", *map(round, self.anywhere()), "click", "--repeat", 4, dice.randint(4, 5)),
            ),
            (22, lambda: self.xdo("key", dice.choice(KEYS))),
            (0.3, lambda: self.xdo("key", "Tab")),
            (4, lambda: self.search_scene(state)),
            (2, lambda: self.open_file(dice.choice(sorted(self.work.iterdir())))),
        ]
        return dice.choices([act for _, act in actions], [weight for weight, _ in actions])[0]()

    def memory_at_rest(self):
        """Resident and of its own [MB], back in a small scene."""
        home = self.folder / "home.json"
        deadline = time.monotonic() + 5 * PATIENCE
        while (state := self.state())["scene"] != str(home):
            self.assertLess(time.monotonic(), deadline, f"the viewer no longer opens files: {state}")
            shutil.copy(ROOT / "assets/pitfalls/cue_ball.json", home)
            self.xdo("key", "Escape")
            if "cancel saving" in state["anchors"]:
                self.click(self.place("cancel saving"))
            self.settle()
            self.open_file(home)
            self.settle()
        time.sleep(1)
        return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{self.viewer.pid}/status").read_text())[1]) / 1024

    def fill_pools(self):
        """A step's scratch memory keeps the size of the largest scene, and meeting one late would pass for a leak."""
        for name in LARGEST:
            self.click(self.place("search"))
            self.type_in(name)
            self.until(f"{name} runs", lambda s, name=name: s["scene"] == name and s["steps"] >= 60)
            self.click(self.place("clear search"))
            self.until("the field is empty", lambda s: "clear search" not in s["anchors"])

    def soak(self):
        self.fill_pools()
        actions, scenes, memory = 0, set(), []
        for number in range(1, ROUNDS + 1):
            end = time.monotonic() + self.seconds / ROUNDS
            while time.monotonic() < end:
                state = self.state()
                scenes.add(state["scene"])
                self.act(state)
                self.settle()
                actions += 1
            memory.append(self.memory_at_rest())
            counts = f"{actions} actions, {len(self.controls)} controls, {len(scenes)} scenes"
            print(f"round {number}: {counts}, {memory[-1]:.0f} MB at rest", flush=True)
        return memory

    def setUp(self):
        self.dice = random.Random(self.seed)
        self.controls = collections.Counter()
        self.latest = collections.deque(maxlen=60)
        listed = json.loads(subprocess.check_output([self.program, "scenes"]))["scenes"]
        self.scenes = [scene["name"] for scene in listed if not scene["name"].endswith(HUGE)]
        super().setUp()

    def test_random_use_leaves_it_running_in_flat_memory(self):
        try:
            memory = self.soak()
        except (AssertionError, subprocess.SubprocessError):
            print(f"Its exit status is {self.viewer.poll()}. The last actions were:", *self.latest, sep="\n")
            raise
        self.assertGreater(len(self.controls), min(self.seconds / 6, 100), "it was stuck in one corner")
        third = ROUNDS // 3
        middle, last = statistics.median(memory[third:-third]), statistics.median(memory[-third:])
        print(f"memory at rest: {middle:.0f} MB in the middle third, {last:.0f} MB in the last")
        self.assertLessEqual(last, (1 + MOST_GROWTH) * middle)


if __name__ == "__main__":
    program, *numbers = sys.argv[1:]
    if len(numbers) > 2 or not all(number.isdigit() for number in numbers):
        sys.exit("Usage: ./dev soak [SECONDS] [SEED]")
    Soak.seconds, Soak.seed = map(int, [*numbers, *(Soak.seconds, Soak.seed)[len(numbers) :]])
    sys.argv[1:] = [str(Path(program).resolve())]
    main()
