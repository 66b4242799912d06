"""The files in 1/ are version 1 of each stored format. They never change, and every release must open them whole.

tests/recording/released_test.cpp holds the recordings, and tests/viewer/preferences_test.cpp holds 1/settings.json.
"""

import json
import shutil
import unittest
from pathlib import Path

from command_line_test import ProgramTest

RELEASED = Path(__file__).with_name("1")


class Version1(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(RELEASED, self.folder, dirs_exist_ok=True)

    def stored(self, name):
        return json.loads((RELEASED / name).read_text())

    def test_a_scene_with_its_mesh_robot_model_and_curve(self):
        info = self.result("info scene.json")
        self.assertEqual(info["warnings"], [])
        keys = ("description", "bodies", "moving_bodies", "joints", "rods", "dof")
        self.assertEqual([info[key] for key in keys], ["Größe: all", 37, 27, 17, 3, 104])
        self.assertEqual(self.result("check scene.json")["passed"], 6)

    def test_a_trained_model(self):
        self.result("train --measurements drop_tests.csv --from model.json --out again.json")
        again = json.loads((self.folder / "again.json").read_text())
        for key, value in self.stored("model.json").items():
            if key != "version":
                self.assertEqual(again[key], value, key)

    def test_drop_tests(self):
        (pair,) = self.result("train --measurements drop_tests.csv")["restitution"]["pairs"]
        self.assertEqual([pair[key] for key in ("ball", "floor", "samples")], ["foam", "concrete", 2])
        self.assertAlmostEqual(pair["by_speed"]["3"], 0.5)  # It came back to a quarter of its height.

    def test_the_progress_of_a_training(self):
        cases = len((RELEASED / "training.json.progress").read_text().splitlines()) - 1
        resumed = self.result("train --cases 800 --out training.json")["resumed"]
        # A release whose finite elements give other results rightly starts afresh; keep a stage that it shares.
        self.assertEqual(resumed, cases)

    def test_shards_merge_into_the_report_that_they_gave_then(self):
        for kind in ("sweep", "suite"):
            with self.subTest(kind):
                self.result(f"merge {kind}.shard-1-of-2.jsonl {kind}.shard-2-of-2.jsonl --report now.html")
                then, now = self.rows(f"{kind}.csv"), self.rows("now.csv")
                self.assertEqual([{key: row[key] for key in then[0]} for row in now], then)
        self.result("merge sweep.shard-1-of-2.jsonl sweep.shard-2-of-2.jsonl --report now.html")
        then, now = self.stored("sweep.json"), json.loads((self.folder / "now.json").read_text())
        self.assertLessEqual(then.keys(), now.keys())
        for old, new in zip(then["settings"], now["settings"], strict=True):
            self.assertLessEqual(old.items(), new.items())

    def test_an_fclib_problem_with_its_solution(self):
        solved = self.result("solve problem.hdf5")
        self.assertEqual([solved[key] for key in ("title", "contacts", "converged")], ["heavy_100, step 6", 16, True])

    def test_a_trajectory_keeps_its_columns(self):
        self.result("run scene.json --seconds 0 --trajectory now.csv")
        then, now = self.rows("trajectory.csv"), self.rows("now.csv")
        self.assertEqual(list(now[0]), list(then[0]))
        self.assertEqual([row["body"] for row in now], [row["body"] for row in then])
        self.assertEqual(now[1], then[1])


if __name__ == "__main__":
    unittest.main()
