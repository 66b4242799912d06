"""Drives the real window under Xvfb with xdotool.

With JOSTLE_TEST_PROBE set, the viewer writes a file after each frame: what the physics thread last published, and
where things lie on the screen. Each check polls that file.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

SKIPPED = 77
PATIENCE = 60  # Seconds; only a failure takes this long.


def stop(process):
    process.terminate()
    process.wait()


class WindowCase(unittest.TestCase):
    """Each test gets a viewer that has begun to run `first_scene()`, and a folder of its own."""

    program = None
    screen = "1280x720"

    @classmethod
    def setUpClass(cls):
        # Xvfb picks a free display, and names it once it is ready.
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{cls.screen}x24", "-nolisten", "tcp", "-noreset"]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        cls.addClassCleanup(stop, server)
        with server.stdout:
            cls.environment = {**os.environ, "DISPLAY": f":{int(server.stdout.readline())}"}
        cls.environment.pop("WAYLAND_DISPLAY", None)

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.probe = self.folder / ".probe"
        configuration = tempfile.TemporaryDirectory()
        self.addCleanup(configuration.cleanup)
        self.environment = {**self.environment, "XDG_CONFIG_HOME": configuration.name}
        self.start(*self.first_scene(), "--size", "1280x720")
        self.xdo("search", "--name", "jostle", "windowmove", 0, 0, "windowfocus", "--sync")

    def start(self, *arguments):
        self.probe.unlink(missing_ok=True)
        command = [self.program, *arguments, "--threads", "1", "--device", "cpu"]
        self.viewer = subprocess.Popen(command, env={**self.environment, "JOSTLE_TEST_PROBE": str(self.probe)})
        self.addCleanup(stop, self.viewer)
        self.until("it runs", lambda s: s["steps"] > 5)

    def xdo(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True)

    def until(self, what, holds):
        """Returns the first state for which `holds` is true."""
        deadline, state = time.monotonic() + PATIENCE, None
        while time.monotonic() < deadline:
            self.assertIsNone(self.viewer.poll(), f"the viewer ended while waiting until {what}")
            state = json.loads(self.probe.read_text()) if self.probe.exists() else None
            if state and holds(state):
                return state
            time.sleep(0.01)
        return self.fail(f"waited in vain until {what}; the last state was {state}")

    def place(self, control, across=0.5):
        x, y, width, height = self.until(f"{control} shows", lambda s: control in s["anchors"])["anchors"][control]
        return x + across * width, y + height / 2

    def move(self, place):
        self.xdo("mousemove", round(place[0]), round(place[1]))

    def click(self, place, button=1):
        self.move(place)
        self.xdo("click", button)

    def drag(self, start, end, button=1):
        self.move(start)
        self.xdo("mousedown", button)
        self.move(end)
        self.xdo("mouseup", button)

    def press(self, key, what, holds):
        self.xdo("key", key)
        return self.until(what, holds)

    def type_in(self, text):
        self.until("a field takes keys", lambda s: s["typing"])
        self.xdo("type", "--", text)
        self.press("Return", "the field lets go", lambda s: not s["typing"])

    def type_value(self, control, value):
        self.click(self.place(control), button=3)
        self.type_in(str(value))

    def drop(self, path):
        window = subprocess.check_output(["xdotool", "search", "--name", "jostle"], env=self.environment).split()[0]
        command = [sys.executable, Path(__file__).with_name("drop_file.py"), window, path]
        subprocess.run(command, env=self.environment, check=True, timeout=PATIENCE)


def main():
    WindowCase.program = sys.argv.pop(1)
    if missing := [tool for tool in ("Xvfb", "xdotool") if not shutil.which(tool)]:
        print("Skipped: this test needs", " and ".join(missing))
        sys.exit(SKIPPED)
    unittest.main()
