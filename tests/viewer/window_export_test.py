"""Saves and exports from the real window. Usage: window_export_test.py PROGRAM [unittest arguments]"""

import csv
import json
import shutil
import struct
import subprocess
import sys
from pathlib import Path

from window_driver import PATIENCE, WindowCase, main

STEPS = 12
CRATE = {"name": "=crate", "mass": 2, "position": [0, 0, 0.5], "velocity": [3, 0, 0]}
BODIES = [
    {"name": "floor", "static": True, "shape": {"type": "plane"}},
    CRATE | {"shape": {"type": "box", "size": [1, 1, 1]}},
]


class ExportTest(WindowCase):
    """The viewer's PATH is a folder of the test's, which has an ffmpeg only if the test puts one there."""

    def first_scene(self):
        self.scene, self.tools = self.folder / "slide.json", self.folder / "tools"
        self.scene.write_text(json.dumps({"bodies": BODIES}))
        self.tools.mkdir()
        (self.tools / "xdotool").symlink_to(shutil.which("xdotool"))
        self.environment = self.environment | {"PATH": str(self.tools)}
        return [self.scene, "--seconds", str(STEPS / 60)]

    def setUp(self):
        super().setUp()
        self.until("it has paused", lambda s: s["steps"] == STEPS and s["at_rest"])

    def choose(self, kind):
        self.click(self.place("save"))
        self.click(self.place(f"save {kind}"))

    def name(self, name):
        self.until("the dialog takes keys", lambda s: s["typing"] and "save name" in s["anchors"])
        self.xdo("type", "--", name)
        self.xdo("key", "Return")

    def export(self, kind, name, notice):
        self.choose(kind)
        self.name(name)
        return self.until(notice, lambda s: notice in s["notice"] and s["at_rest"])

    def files(self):
        return sorted(path.name for path in self.folder.iterdir() if path.is_file() and path.name[0] != ".")

    def ask_to_close(self):
        window = subprocess.check_output(["xdotool", "search", "--name", "jostle"], env=self.environment).split()[0]
        command = [sys.executable, "-B", Path(__file__).with_name("close_window.py"), window]
        subprocess.run(command, env=self.environment, check=True, timeout=PATIENCE)

    def delete_the_crate(self):
        self.click(self.until("it shows", lambda s: s["worlds"])["worlds"][0]["bodies"]["=crate"]["pixel"])
        self.until("it is selected", lambda s: s["selection"] == 1)
        self.press("Delete", "it is gone", lambda s: s["unsaved"])

    def test_a_frame_goes_into_a_table_a_picture_and_a_scene(self):
        self.export("Contacts", "forces", "forces.csv: 4 contact points")
        with (self.folder / "forces.csv").open(newline="") as file:
            rows = list(csv.DictReader(file))
        self.assertEqual(
            {(row["step"], row["body_b"], row["state"]) for row in rows}, {(str(STEPS), "'=crate", "slip")}
        )
        self.assertAlmostEqual(sum(float(row["fn"]) for row in rows), 2 * 9.81, delta=0.01)
        self.assertAlmostEqual(sum(float(row["fx"]) for row in rows), -0.5 * 2 * 9.81, delta=0.01)

        notice = self.export("Picture", "view.PNG", "view.PNG")["notice"]
        width, height = struct.unpack(">II", (self.folder / "view.PNG").read_bytes()[16:24])
        self.assertIn(f"{width} \N{MULTIPLICATION SIGN} {height}", notice)
        self.assertTrue(300 < width < 1280 and 200 < height < 720)

        self.export("Frame", "later", "later.json")
        crate = json.loads((self.folder / "later.json").read_text())["bodies"][1]
        self.assertAlmostEqual(crate["velocity"][0], 3 - 0.5 * 9.81 * STEPS / 60, delta=0.001)

    def test_a_file_is_replaced_only_after_a_question_and_a_recording_can_be_dropped(self):
        path = self.folder / "slide.jrec"
        path.write_text("precious")
        self.choose("Recording")
        self.name("missing/slide")
        self.until("it refuses", lambda s: "save chosen" in s["anchors"] and s["typing"])
        self.xdo("key", "ctrl+a")
        self.name("slide")
        self.place("replace")
        self.press("Escape", "it asks no more", lambda s: "save chosen" in s["anchors"])
        self.press("Escape", "it closes", lambda s: "save name" not in s["anchors"] and s["at_rest"])
        self.assertEqual((path.read_text(), self.files()), ("precious", ["slide.jrec", "slide.json"]))

        # The field takes the keys a frame or two after each change, and would swallow a click made before that.
        self.choose("Recording")
        self.until("the dialog takes keys", lambda s: s["typing"])
        self.click(self.place("save chosen"))
        self.until("it asks", lambda s: "replace" in s["anchors"] and s["typing"])
        self.click(self.place("replace"))
        self.until("it is saved", lambda s: f"{STEPS + 1} frames" in s["notice"])
        self.drop(path)
        self.until("it plays", lambda s: s["scene"] == str(path) and s["timeline"]["playback"])

    def test_each_export_says_that_the_disk_is_full(self):
        extensions = {"Recording": "jrec", "SceneAs": "json", "Frame": "json", "Learned": "json"}
        extensions |= {"Picture": "png", "Contacts": "csv", "Plots": "csv", "Problem": "hdf5"}
        for kind, extension in extensions.items():
            name = f"{kind}.{extension}"
            (self.folder / name).symlink_to("/dev/full")
            self.choose(kind)
            self.name(name)
            self.until("it asks", lambda s: "replace" in s["anchors"] and s["typing"])
            self.click(self.place("replace"))
            message = f"{name}: cannot write the file: No space left"
            self.until(message, lambda s, message=message: message in s["notice"] and s["at_rest"])
            self.press("Escape", "the dialog is gone", lambda s: "save name" not in s["anchors"])

    def test_a_video_needs_ffmpeg_and_one_that_fails_leaves_nothing(self):
        self.choose("Video")
        self.until("it says what to install", lambda s: "apt install ffmpeg" in s["notice"])
        (self.tools / "ffmpeg").write_text("#!/bin/sh\necho 'No encoder found' >&2\nexit 1\n")
        (self.tools / "ffmpeg").chmod(0o755)
        state = self.export("Video", "film", "No encoder found")
        self.assertEqual((state["steps"], self.files()), (STEPS, ["slide.json"]))

    def test_a_video_has_a_picture_for_each_sixtieth_of_a_second_at_the_toolbars_speed(self):
        if not shutil.which("ffmpeg"):
            self.skipTest("there is no ffmpeg")
        (self.tools / "ffmpeg").symlink_to(shutil.which("ffmpeg"))
        for speed, count in ((0.5, 2 * STEPS + 1), (4, STEPS // 4 + 1)):
            self.type_value("time_scale", speed)
            self.until("the speed is set", lambda s, speed=speed: s["time_scale"] == speed)
            name = f"-a:b $({count}).mp4"
            self.assertEqual(self.export("Video", name, f"{count} frames")["steps"], STEPS)
            decode = [
                "ffmpeg",
                "-v",
                "error",
                "-i",
                self.folder / name,
                "-s",
                "64x64",
                "-pix_fmt",
                "gray",
                "-f",
                "rawvideo",
                "-",
            ]
            pixels, size = subprocess.check_output(decode, stdin=subprocess.DEVNULL), 64 * 64
            self.assertEqual(len(pixels), count * size)
            moved = [abs(first - last) for first, last in zip(pixels[:size], pixels[-size:], strict=True)]
            self.assertGreater(sum(change > 20 for change in moved), 20)

    def test_closing_asks_about_edits_and_saves_them(self):
        self.delete_the_crate()
        self.ask_to_close()
        self.click(self.place("stay open"))
        self.until("it stays", lambda s: "stay open" not in s["anchors"] and s["unsaved"])
        self.press("ctrl+s", "it is saved", lambda s: not s["unsaved"])
        self.assertEqual(len(json.loads(self.scene.read_text())["bodies"]), 1)

        self.press("ctrl+z", "the crate is back", lambda s: s["unsaved"])
        self.ask_to_close()
        self.click(self.place("save and close"))
        self.assertEqual(self.viewer.wait(PATIENCE), 0)
        self.assertEqual(len(json.loads(self.scene.read_text())["bodies"]), 2)

    def test_closing_can_drop_the_edits(self):
        self.delete_the_crate()
        self.ask_to_close()
        self.click(self.place("close anyway"))
        self.assertEqual(self.viewer.wait(PATIENCE), 0)
        self.assertEqual(json.loads(self.scene.read_text())["bodies"], BODIES)


if __name__ == "__main__":
    main()
