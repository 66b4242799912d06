"""`jostle suite`, `sweep` and `merge`, as a user runs them."""

import json
import math
import os
import shutil
import signal
import statistics
import subprocess
import time
import unittest
from html.parser import HTMLParser
from urllib.parse import unquote

from command_line_test import BALL, ENVIRONMENT, FLOOR, JOSTLE, ProgramTest

TIMED = ("step_ms", "frame_rate", "solve_ms", "memory_mb")
GRID = "sweep heavy_100 --vary solver=baseline,optimizer --vary iterations=2,8 --seeds 0-2 --seconds 0.3"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += text

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


class StudyTest(ProgramTest):
    def data(self, name):
        return json.loads((self.folder / name).read_text())

    def untimed(self, name):
        rows = self.rows(name)
        self.assertTrue(rows)
        return [{key: cell for key, cell in row.items() if not key.startswith(TIMED)} for row in rows]

    def files(self):
        return {path.name for path in self.folder.iterdir()}


class Suite(StudyTest):
    def test_the_quick_one_and_its_report(self):
        result = self.result("suite --quick --report r.html")
        self.assertEqual(self.files(), set(result["files"]))
        data = self.data("r.json")
        self.assertEqual(result["claims"], data["claims"])
        # A sanitizer has a heap of its own, which the C library cannot weigh.
        unrun = [claim["claim"] for claim in data["claims"] if claim["verdict"] == "not run"]
        self.assertEqual(unrun, ["Memory"] if os.environ.get("JOSTLE_SANITIZER") else [])
        self.assertEqual([row["state_hash"] for row in self.rows("r.csv")], [run["state_hash"] for run in data["runs"]])

        key = "penetration_mean_um"
        runs = [run for run in data["runs"] if run["family"] in ("spheres", "boxes", "chains")]
        gains = [new[key] - old[key] for old, new in zip(runs[::2], runs[1::2], strict=True)]
        found = next(row for row in data["comparisons"] if (row["group"], row["metric"]) == ("suite", key))
        error = statistics.stdev(gains) / math.sqrt(12)
        self.assertEqual(found["pairs"], 12)
        self.assertAlmostEqual(found["t"], statistics.mean(gains) / error)
        self.assertAlmostEqual((found["difference_high"] - found["difference"]) / error, 2.201, places=3)
        self.assertLess(found["optimizer"], 0.28 * found["baseline"])

        page = Page(self.folder / "r.html")
        self.assertGreaterEqual(len(page.all("svg")), 11)
        for words in (data["commit"], data["machines"][0], "against cluster size", "against contact count", "152 → 43"):
            self.assertIn(words, page.text)
        for _, attributes in page.tags:
            self.assertNotIn("src", attributes)
            self.assertRegex(attributes.get("href", "#"), "^(#|data:)")
        carried = next(link["href"] for link in page.all("a") if link.get("download") == "r.csv")
        self.assertEqual(unquote(carried.partition(",")[2]), (self.folder / "r.csv").read_text())

    def test_a_scenario_runs_by_its_name_as_in_the_suite(self):
        names = [scenario["name"] for scenario in self.result("suite --list")["scenarios"]]
        self.assertEqual(len(set(names)), 2 + 120 + 7)
        self.assertFalse({"suite_boxes_03"} & {scene["name"] for scene in self.result("scenes")["scenes"]})
        self.result("suite --only Suite_Boxes_03 --seconds 1 --set margin=0.001 --set crowd.count=9")
        for row in self.data("jostle-suite.json")["runs"]:
            run = self.result(f"run suite_boxes_03 --seconds 1 --set margin=0.001 --solver {row['solver']}")
            self.assertEqual(row["state_hash"], run["state_hash"])
            self.assertEqual(row["penetration_mean_um"], run["penetration_um"]["mean"])
            self.assertEqual(row["energy_drift_pct_per_s"], run["energy_drift_pct_per_s"])

    def test_a_crippled_optimizer_is_reported_to_lose(self):
        flags = "--set sweeps=1 --set newton_steps=0 --set projection_sweeps=0 --set baseline_sweeps=60"
        self.result(f"suite --only suite_boxes_02 --seconds 1 {flags} --report r.html")
        self.assertIn(
            ("penetration_mean_um", "suite_boxes_02"), [(r["metric"], r["scene"]) for r in self.rows("r.losses.csv")]
        )
        self.assertEqual(self.data("r.json")["claims"][1]["verdict"], "not reproduced")

    def test_nothing_to_measure(self):
        self.assertEqual({c["verdict"] for c in self.result("suite --quick --seconds 0")["claims"]}, {"not run"})

    def test_mistakes(self):
        self.refused("suite --only sphere", "--only", "spheres")
        self.refused("suite --quick --report r.csv", "--report")
        self.refused("suite --quick --report absent/r.html", "absent/r")
        self.refused("suite --quick --set sweeps=0", "sweeps")
        self.refused("run suite_boxes_41", "suite --list")
        self.assertEqual(self.files(), set())


class Sweep(StudyTest):
    def test_each_row_is_a_run_of_its_settings(self):
        rows = self.result(GRID)["runs"]
        grid = [(solver, n, seed) for solver in ("baseline", "optimizer") for n in (2, 8) for seed in (0, 1, 2)]
        self.assertEqual([(row["solver"], row["iterations"], row["seed"]) for row in rows], grid)
        self.assertEqual(len({row["state_hash"] for row in rows}), len(rows))
        run = self.result("run heavy_100 --seconds 0.3 --solver baseline --iterations 8 --seed 2")
        self.assertEqual(rows[5]["state_hash"], run["state_hash"])
        setting = self.data("jostle-sweep.json")["settings"][1]
        self.assertAlmostEqual(setting["moved_max_mm"], statistics.mean(row["moved_max_mm"] for row in rows[3:6]))
        page = Page(self.folder / "jostle-sweep.html")
        self.assertEqual(len(page.all("circle")), 4 * len(page.all("svg")))

    def test_a_crowd_and_a_robot(self):
        rows = self.result("sweep crowd --vary crowd.count=5,40 --seconds 0.1")["runs"]
        self.assertLess(rows[0]["contacts"], rows[1]["contacts"])
        rows = self.result("sweep arm --seeds 0,1 --seconds 0.1")["runs"]
        self.assertNotEqual(rows[0]["state_hash"], rows[1]["state_hash"])

    def test_names_stay_text(self):
        name, body = "=<script>a,\"b'&.json", "@<img>"
        (self.folder / name).write_text(
            json.dumps({"version": 1, "bodies": [BALL | {"name": body, "velocity": [9e8, 0, 0]}]})
        )
        self.assertIn("blew up", self.jostle(f"sweep {name} --seeds 0,1", status=1).stderr)
        row = self.rows("jostle-sweep.csv")[0]
        self.assertEqual([row["scene"][:10], row["blown_up"]], ["'=<script>", "'" + body])
        page = Page(self.folder / "jostle-sweep.html")
        self.assertEqual([len(page.all("script")), len(page.all("img"))], [1, 0])
        self.assertIn("=<script>a,\"b'&", page.text)

    def test_mistakes(self):
        self.write_scene(version=1, bodies=[FLOOR, BALL])
        self.refused("sweep s.json", "--vary")
        self.refused("sweep s.json --vary sweeps", "KEY=A,B")
        self.refused("sweep s.json --vary sweeps=", "no values")
        self.refused("sweep s.json --vary sweps=1,2", "--vary", '"sweeps"')
        self.refused("sweep s.json --vary sweeps=1,0", "--vary", '"0"')
        self.refused("sweep s.json --vary sweeps=1,1", "twice")
        self.refused("sweep s.json --vary sweeps=1 --vary Sweeps=2", "twice")
        self.refused("sweep s.json --vary crowd.count=3", "crowd")
        self.refused("sweep s.json --seeds 5-2", "--seeds")
        self.refused("sweep s.json --seeds 0-999999", "100000")
        self.refused("sweep s.json --seeds 1 --report s.html", "s.json")
        self.assertEqual(self.files(), {"s.json"})


class Shards(StudyTest):
    def test_two_merged_are_one_sweep(self):
        self.result(f"{GRID} --report whole.html --threads 3")
        self.assertEqual(len(self.result(f"{GRID} --shard 2/2")["runs"]), 6)
        self.jostle(GRID, SLURM_ARRAY_TASK_ID="1", SLURM_ARRAY_TASK_COUNT="2")
        self.result("merge jostle-sweep.shard-2-of-2.jsonl jostle-sweep.shard-1-of-2.jsonl")
        self.assertEqual(self.untimed("jostle-sweep.csv"), self.untimed("whole.csv"))
        self.assertEqual(self.untimed("jostle-sweep.settings.csv"), self.untimed("whole.settings.csv"))

    def test_three_merged_are_one_suite(self):
        line = "suite --quick --seconds 0.2"
        self.result(f"{line} --report whole.html")
        for rank in "012":
            runs = json.loads(self.jostle(f"{line} --report p.html", PMI_RANK=rank, PMI_SIZE="3").stdout)["runs"]
            scenes = [run["scene"] for run in runs if run["family"] != "clusters"]
            self.assertEqual(scenes[::2], scenes[1::2])
        self.result("merge " + " ".join(f"p.shard-{rank}-of-3.jsonl" for rank in "012"))
        self.assertEqual(self.untimed("jostle-suite.csv"), self.untimed("whole.csv"))

    @unittest.skipUnless(shutil.which("parallel"), "GNU parallel is not installed")
    def test_under_gnu_parallel(self):
        command = ["parallel", JOSTLE, *GRID.split(), "--threads", "1", "--shard", "{}/2", ":::", "1", "2"]
        subprocess.run(command, cwd=self.folder, env=ENVIRONMENT, check=True, capture_output=True)
        self.result("merge " + " ".join(self.files()))
        self.result(f"{GRID} --report whole.html")
        self.assertEqual(self.untimed("jostle-sweep.csv"), self.untimed("whole.csv"))

    def test_merging_names_every_fault(self):
        def shard(flags):
            return self.result(f"{GRID} {flags}")["files"][0]

        one, three, four, zero = (shard(f"--shard {index}/4") for index in (1, 3, 4, 0))
        self.refused(f"merge {one} {three}", "missing: shard 2/4, 4/4")
        self.refused(f"merge {one} {one} {three} {four} {zero}", "missing: shard 2/4.", "repeated: shard 1/4", zero)
        self.refused(f"merge {one} {shard('--shard 2/3')}", "2/3")
        self.refused(
            f"merge {one} {shard('--shard 2/4 --report o.html --substeps 2')}", "other settings", "--substeps 2"
        )
        two = shard("--shard 2/4")
        path, line = self.folder / two, f"merge {one} {two} {three} {four}"
        text = path.read_text()
        for changed, words in (
            (text[:-20], "unfinished: shard 2/4"),
            (text.replace("sources ", "sources 0"), "another build"),
            (text.replace('"steps"', '"stops"'), f"{two}:2"),
            (text.replace('"run":1,', '"run":2,'), "once"),
            (text.replace('"version":1', '"version":2'), "version 2"),
            ("", "no file of runs"),
        ):
            path.write_text(changed)
            self.refused(line, words)
        self.assertNotIn("jostle-sweep.html", self.files())
        path.write_text("\ufeff" + text.replace("\n", "\r\n"))
        self.assertEqual(len(self.result(line)["runs"]), 12)


class Resuming(StudyTest):
    LINE = "sweep s.json --seeds 0-39 --seconds 20 --threads 1"

    def interrupt(self):
        self.write_scene(version=1, bodies=[FLOOR, BALL])
        progress = self.folder / "jostle-sweep.progress"
        with subprocess.Popen([JOSTLE, *self.LINE.split()], cwd=self.folder, env=ENVIRONMENT) as process:
            while process.poll() is None and not (progress.exists() and progress.read_text().count("\n") > 2):
                time.sleep(0.001)
            process.send_signal(signal.SIGSTOP)
            try:
                self.refused(self.LINE, "another process")
            finally:
                process.kill()
        return progress

    def test_it_goes_on_after_a_kill(self):
        progress = self.interrupt()
        done = progress.read_text().count("\n") - 1
        with progress.open("a") as file:
            file.write('{"run":39,"sce')
        self.assertEqual(self.result(self.LINE)["resumed"], done)
        self.assertFalse(progress.exists())
        self.result(f"{self.LINE} --report whole.html")
        self.assertEqual(self.untimed("jostle-sweep.csv"), self.untimed("whole.csv"))

    def test_it_never_mixes_studies(self):
        progress = self.interrupt()
        text = progress.read_text()
        self.refused(f"{self.LINE} --set sweeps=3", "other settings", "--restart")
        progress.write_text(text.replace("sources ", "sources 0"))
        self.refused(self.LINE, "another build")
        progress.write_text(text)
        self.write_scene(version=1, bodies=[FLOOR, BALL | {"mass": 3}])
        self.refused(self.LINE, "other contents")
        self.assertEqual(progress.read_text(), text)
        self.assertEqual(self.result(f"{self.LINE} --restart --seconds 1")["resumed"], 0)


if __name__ == "__main__":
    unittest.main()
