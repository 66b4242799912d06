"""Runs `jostle train` as a user would."""

import subprocess
import time
import unittest

from command_line_test import BALL, FLOOR, JOSTLE, ROOT, ProgramTest


class Training(ProgramTest):
    def test_a_killed_run_resumes_to_the_shipped_model(self):
        progress = self.folder / "jostle-model.json.progress"
        with subprocess.Popen([JOSTLE, "train", "--threads", "1"], cwd=self.folder) as first:
            while first.poll() is None and not (progress.exists() and progress.read_text().count("\n") > 500):
                time.sleep(0.01)
            first.kill()
        self.assertFalse((self.folder / "jostle-model.json").exists())

        result = self.result("train --threads 3")
        self.assertGreaterEqual(result["resumed"], 500)
        self.assertEqual([result[key] for key in ("cases", "held_out", "material_pairs")], [10000, 2000, 16])
        self.assertLess(result["restitution"]["largest_error"], 0.02)
        self.assertTrue(result["same_as_shipped"], "After a change to a solver: jostle train --out assets/model.json")
        self.assertEqual((self.folder / "jostle-model.json").read_text(), (ROOT / "assets/model.json").read_text())
        self.assertFalse(progress.exists())

    def test_a_ball_bounces_as_high_as_it_was_measured_to(self):
        (self.folder / "d.csv").write_text("Drops\nball;floor;drop (cm);bounce (cm)\nrubber;wood;90;32,4\n")
        self.assertEqual(
            self.result("train --measurements d.csv --out mine.json")["restitution"]["pairs"][0]["samples"], 1
        )
        scene = {
            "dt": 0.002,
            "duration": 0.9,
            "materials": {"a": {"preset": "rubber"}, "b": {"preset": "wood"}},
            "bodies": [FLOOR | {"material": "b"}, BALL | {"material": "a"}],
        }

        def height(flags=""):
            self.jostle(f"run s.json --trajectory t.csv {flags}")
            return max(float(row["z"]) for row in self.rows("t.csv") if float(row["time"]) > 0.43) - 0.1

        self.write_scene(**scene)
        self.assertGreater(height(), 0.5)
        self.assertAlmostEqual(height("--trained-model mine.json"), 0.324, delta=0.001)
        self.write_scene(trained_model="mine.json", **scene)
        self.assertAlmostEqual(height(), 0.324, delta=0.001)
        self.refused("run s.json --trained-model s.json", "no trained model")
        self.write_scene(trained_model="lost.json", **scene)
        self.refused("run s.json", "trained_model", "lost.json")

    def test_bad_input(self):
        (self.folder / "d.csv").write_text("ball,floor,drop,bounce\nsteel,wood,1,0.25\n")
        self.refused("train --cases 10", "--cases")
        self.refused("train --seed -1", "--seed")
        self.refused("train --out .", "folder")
        self.refused("train --out missing/m.json", "missing/m.json")
        self.refused("train --from m.json", "--measurements")
        self.refused("train --measurements none.csv", "none.csv")
        self.refused("train --measurements d.csv --out d.csv", "holds the measurements")
        self.refused("train --measurements d.csv --from d.csv", "d.csv:1")
        self.assertEqual([file.name for file in self.folder.iterdir()], ["d.csv"])


if __name__ == "__main__":
    unittest.main()
