"""Saved settings, and dense displays. Usage: window_settings_test.py PROGRAM [unittest arguments]"""

import json
import shutil
import signal
import subprocess
from pathlib import Path

from window_driver import WindowCase, main, stop


class SettingsTest(WindowCase):
    screen = "2000x1300"

    def first_scene(self):
        return ["bounce"]

    def settings(self):
        return Path(self.environment["XDG_CONFIG_HOME"]) / "jostle/settings.json"

    def restart(self, *arguments):
        stop(self.viewer)
        self.start("bounce", *arguments)
        self.xdo("search", "--name", "jostle", "windowfocus", "--sync")

    def geometry(self):
        command = ["xdotool", "search", "--name", "jostle", "getwindowgeometry", "--shell"]
        facts = dict(
            line.split("=") for line in subprocess.check_output(command, env=self.environment, text=True).split()
        )
        return [int(facts[key]) for key in ("X", "Y", "WIDTH", "HEIGHT")]

    def set_density(self, dots_per_inch):
        subprocess.run(
            ["xrdb", "-nocpp"], input=f"Xft.dpi: {dots_per_inch}\n", env=self.environment, text=True, check=True
        )

    def test_the_window_comes_back_as_it_was_left_but_for_flags(self):
        self.restart("--overlay", "clusters")
        self.xdo("search", "--name", "jostle", "windowsize", "--sync", 900, 640, "windowmove", "--sync", 40, 30)
        self.press("a", "forces show", lambda s: s["overlays"] == [False, True, True])
        self.press("Tab", "the panels are gone", lambda s: "pause" not in s["anchors"])
        first = self.viewer
        self.restart()
        self.assertEqual(first.returncode, -signal.SIGTERM)
        state = self.until("it runs", bool)
        self.assertEqual((state["overlays"], "pause" in state["anchors"]), ([False, True, False], False))
        self.assertEqual(self.geometry(), [40, 30, 900, 640])

    def test_a_window_from_a_monitor_that_is_gone_fits_this_one(self):
        stop(self.viewer)
        self.settings().parent.mkdir(exist_ok=True)
        self.settings().write_text(json.dumps({"window": {"width": 2400, "height": 600, "corner": [5000, 0]}}))
        self.restart()
        self.assertEqual(self.geometry(), [0, 0, 2000, 600])

    def test_a_screenshot_neither_reads_nor_writes_them(self):
        stop(self.viewer)
        self.settings().parent.mkdir(exist_ok=True)
        self.settings().write_text("damaged")
        command = [self.program, "bounce", "--size", "64x64", "--screenshot", self.folder / "s.png"]
        self.assertNotIn(
            "settings", subprocess.run(command, env=self.environment, capture_output=True, text=True).stderr
        )
        self.assertEqual([path.read_text() for path in self.settings().parent.iterdir()], ["damaged"])

    def test_the_interface_and_the_mouse_follow_the_displays_scale(self):
        if not shutil.which("xrdb"):
            self.skipTest("this test needs xrdb")
        self.addCleanup(self.set_density, 96)
        heights = {}
        for scale in (1, 1.5, 2):
            self.set_density(96 * scale)
            self.restart("--size", "900x600")
            self.assertEqual(self.geometry()[2:], [900 * scale, 600 * scale])
            heights[scale] = self.until("it runs", bool)["anchors"]["pause"][3]
            self.assertAlmostEqual(heights[scale], scale * heights[1], delta=2)  # Sizes are whole pixels.
            self.click(self.place("pause"))
            self.until("it pauses", lambda s: s["paused"])

        stop(self.viewer)
        self.settings().parent.mkdir(exist_ok=True)
        self.settings().write_text('{"scale": 1}')
        self.restart("--size", "700x390")
        self.assertEqual(self.until("it runs", bool)["anchors"]["pause"][3], heights[1])


if __name__ == "__main__":
    main()
