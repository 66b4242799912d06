"""Runs the real program, which the environment variable JOSTLE names, as a user would."""

import csv
import json
import math
import os
import pty
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

JOSTLE = os.environ["JOSTLE"]
HAS_VIEWER = os.environ["JOSTLE_HAS_VIEWER"] == "1"
ROOT = Path(__file__).resolve().parents[2]
# No display and no card, whatever the machine has.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR")} | {
    "CUDA_VISIBLE_DEVICES": ""
}
BALL = {"name": "ball", "mass": 2, "position": [0, 0, 1], "shape": {"type": "sphere", "radius": 0.1}}
FLOOR = {"name": "floor", "static": True, "shape": {"type": "plane"}}


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def jostle(self, line, status=0, **variables):
        done = subprocess.run(
            [JOSTLE, *line.split()], cwd=self.folder, env=ENVIRONMENT | variables, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, f"jostle {line}: {done.stderr}")
        return done

    def result(self, line, status=0):
        return json.loads(self.jostle(line, status).stdout)

    def write_scene(self, **scene):
        (self.folder / "s.json").write_text(json.dumps(scene))

    def rows(self, name):
        with (self.folder / name).open(newline="") as file:
            return list(csv.DictReader(file))

    def refused(self, line, *words):
        with self.subTest(line):
            done = self.jostle(line, status=2)
            self.assertEqual(done.stdout, "")
            for word in words:
                self.assertIn(word, done.stderr)


class Describing(ProgramTest):
    def test_scenes(self):
        names = [scene["name"] for scene in self.result("scenes")["scenes"]]
        self.assertLessEqual({"tower", "spheres", "pyramid", "rolling", "column", "chain"}, set(names))
        self.assertEqual(len(names), len(set(names)))

    def test_a_robot_file(self):
        (self.folder / "r.xml").write_text(
            """<mujoco model="leg"><worldbody><light/><body><geom size="0.1" mass="3"/><body pos="0 0 1">
            <joint name="a" range="0 90"/><joint name="b" axis="1 0 0"/><geom size="0.1" mass="2"/>
            </body></body></worldbody></mujoco>"""
        )
        info = self.result("info r.xml")
        self.assertEqual([info[key] for key in ("bodies", "joints", "dof", "total_mass")], [3, 2, 2, 5])
        self.assertRegex(info["warnings"][0], "^r.xml:1: ignored: .*<light>")
        robot = info["robots"][0]
        self.assertEqual([robot["name"], robot["base"], robot["mass"]], ["leg", "fixed", 5])
        self.assertEqual([joint["limits"] for joint in robot["joints"]], [[0, math.pi / 2], [None, None]])
        self.assertEqual(self.result("info r.xml --base Floating")["dof"], 8)
        self.result("run r.xml --base floating --seconds 0 --trajectory t.csv")
        self.assertEqual([row["body"] for row in self.rows("t.csv")], ["body1", "body2"])
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"r.xml", "t.csv"})
        self.refused("info r.xml --base loose", "--base")
        self.assertIn("--base has no effect", self.jostle("info chain --base fixed").stderr)

    def test_info(self):
        info = self.result("info chain")
        self.assertEqual([info[key] for key in ("bodies", "joints", "dof", "warnings")], [21, 21, 63, []])
        self.assertAlmostEqual(info["total_mass"], 24)

    def test_pitfalls_say_whether_the_baseline_passes(self):
        pitfalls = [scene for scene in self.result("scenes")["scenes"] if scene["category"] == "Known pitfalls"]
        self.assertEqual(len(pitfalls), 17)
        self.assertEqual({scene["baseline_passes"] for scene in pitfalls}, {False, True})

    def test_degrees_of_freedom(self):
        def joint(kind, a, b, **more):
            return {"type": kind, "bodies": [a, b]} | more

        corners = ([0, 0, 0], [0.1, 0, 1], [1.2, 0, 1.3], [1, 0, 0])
        ends = (("world", "a"), ("a", "b"), ("b", "c"), ("c", "world"))
        balls = [joint("ball", *pair, anchor=corner) for pair, corner in zip(ends, corners, strict=True)]
        four_bar = [ball | {"type": "hinge", "axis": [0, 1, 0]} for ball in balls]
        rod = joint("distance", "a", "b", anchors=corners[:2])
        spheres = joint("sphere_on_sphere", "a", "b", centers=[[0, 0, 0], [0, 0, 1]], radii=[0.4, 0.6])
        for joints, dof in (
            ([], 18),
            (four_bar[:3], 3),
            (four_bar, 1),
            ([*four_bar[:3], four_bar[3] | {"axis": [0, 1, 0.01]}], 0),
            ([*four_bar[:3], joint("slider", "c", "world", axis=[1, 0, 0])], 1),
            ([four_bar[0], *balls[1:3], four_bar[3]], 2),
            (balls, 6),
            ([joint("fixed", a, b) for a, b in ("ab", "bc", "ca")], 6),
            ([rod, rod], 17),
            ([rod | {"limits": [0, 2]}] * 2, 18),
            ([spheres, spheres], 15),
            ([spheres | {"rolling": False}], 17),
        ):
            with self.subTest(joints):
                self.write_scene(bodies=[BALL | {"name": name} for name in "abc"], joints=joints)
                self.assertEqual(self.result("info s.json")["dof"], dof)

    def test_warnings_go_to_the_result_and_to_standard_error(self):
        self.write_scene(bodies=[FLOOR, BALL], gravty=[0, 0, 0])
        done = self.jostle("info s.json")
        (warning,) = json.loads(done.stdout)["warnings"]
        self.assertIn('Did you mean "gravity"?', warning)
        self.assertIn(warning, done.stderr)

    def test_help_and_version(self):
        self.assertRegex(self.jostle("--version").stdout, r"^jostle \d+\.\d+\.\d+\n$")
        for line in ("--help", "help", "help run", "view --help", "run --help", "compare -h"):
            self.assertIn("baumgarte=0.2", self.jostle(line).stdout)


class Running(ProgramTest):
    def test_result(self):
        done = self.jostle("run heavy_100 --seconds 0.5")
        self.assertEqual(done.stderr, "")
        run = json.loads(done.stdout)
        self.assertEqual([run[key] for key in ("steps", "solver", "device")], [30, "optimizer", "cpu"])
        self.assertIn("CUDA", run["gpu_off_reason"])
        self.assertRegex(run["state_hash"], "^[0-9a-f]{16}$")
        self.assertTrue(0 < run["step_ms"]["p50"] <= run["step_ms"]["p99"] <= run["step_ms"]["max"])
        self.assertGreater(run["cpu_ms_per_step"], 0)
        self.assertGreater(run["stage_ms"]["narrow_phase"], 0)
        self.assertEqual(run["solve"]["contacts"], 16)

    def test_trajectory_has_the_first_every_nth_and_last_step(self):
        self.write_scene(dt=0.01, duration=0.1, bodies=[FLOOR, BALL | {"name": 'a, "b"'}])
        self.jostle("run s.json --trajectory out.csv --every 4")
        rows = self.rows("out.csv")
        self.assertEqual([(row["step"], row["body"]) for row in rows], [(s, 'a, "b"') for s in ("0", "4", "8", "10")])
        self.assertAlmostEqual(float(rows[-1]["time"]), 0.1, places=12)
        self.assertAlmostEqual(float(rows[-1]["vz"]), -0.981, places=5)

    def test_trajectory_gives_the_origin_of_each_body_that_is_not_static(self):
        lopsided = BALL | {
            "center_of_mass": [1, 0, 0],
            "velocity": [0, -math.pi, 0],
            "angular_velocity": [0, 0, math.pi],
        }
        belt = FLOOR | {"name": "belt", "static": False, "kinematic": True, "velocity": [3, 0, 0]}
        self.write_scene(gravity=[0, 0, 0], duration=1, bodies=[FLOOR, lopsided, belt])
        self.jostle("run s.json --trajectory out.csv --every 60")
        rows = self.rows("out.csv")
        self.assertEqual([row["body"] for row in rows], ["ball", "belt"] * 2)
        for row, field, value in ((0, "x", 0), (0, "vy", -math.pi), (2, "x", 2), (2, "vy", math.pi), (3, "x", 3)):
            self.assertAlmostEqual(float(rows[row][field]), value, places=5)

    def test_nothing_to_do(self):
        self.write_scene(bodies=[])
        self.assertEqual(self.result("run s.json")["penetration_um"], {"mean": 0, "max": 0})
        self.assertEqual(self.result("run bounce --seconds 0")["steps"], 0)

    def test_flags_override_the_scene(self):
        self.write_scene(bodies=[FLOOR, BALL | {"position": [0, 0, 0.1]}], params={"solver": "baseline", "substeps": 2})
        for flags, substeps, sweeps in (
            ("--iterations 3", 2, 6),
            ("--substeps 4 --iterations 1", 4, 4),
            ("--set substeps=1 --set baseline_sweeps=7", 1, 7),
        ):
            run = self.result(f"{flags} run s.json --seconds 0.1")
            self.assertEqual((run["solve"]["substeps"], run["solve"]["sweeps"]), (substeps, sweeps))
        self.assertEqual(self.result("run s.json --seconds 0.1 --solver optimizer")["solver"], "optimizer")

    def test_the_opening_scene_falls_under_the_baseline_only(self):
        name = self.result("scenes")["scenes"][0]["name"]
        both = self.result(f"compare {name} --seconds 3")
        self.assertGreater(both["baseline"]["moved_max_mm"], 1000)
        alone = self.result(f"run {name} --seconds 3 --solver baseline")
        self.assertEqual(both["baseline"]["state_hash"], alone["state_hash"])
        self.assertLess(self.result(f"run {name}")["moved_max_mm"], 1)

    def test_penetration_agrees_with_the_judge(self):
        sys.path.insert(0, str(ROOT / "bench"))
        from make_scenes import make_scene

        for name, count, seconds in (("heavy_100", 5, 2), ("spheres_1k", 261, 1), ("capsules_1k", 248, 1)):
            scene = make_scene(name, 1)
            self.write_scene(**scene | {"bodies": scene["bodies"][:count], "duration": seconds})
            for solver in ("baseline", "optimizer"):
                with self.subTest(scene=name, solver=solver):
                    ours = self.result(f"run s.json --solver {solver} --trajectory out.csv")["penetration_um"]
                    judged = subprocess.check_output([os.environ["JUDGE"], "s.json", "out.csv"], cwd=self.folder)
                    for key in ("mean", "max"):  # Both are exact but for rounding; this is a nanometre.
                        self.assertAlmostEqual(ours[key], 1e6 * json.loads(judged)[f"pen_{key}"], delta=1e-3)

    def test_a_blow_up_names_the_body_and_keeps_the_trajectory(self):
        self.write_scene(
            dt=24, duration=240, bodies=[BALL, BALL | {"name": "comet", "position": [9, 0, 0], "velocity": [1e7, 0, 0]}]
        )
        done = self.jostle("run s.json --trajectory out.csv --every 2", status=1)
        self.assertIn('"comet"', done.stderr)
        run = json.loads(done.stdout)
        self.assertEqual((run["blown_up"], run["steps"]), ("comet", 5))
        self.assertEqual([row["step"] for row in self.rows("out.csv")][::2], ["0", "2", "4", "5"])
        self.assertEqual(self.result("compare s.json", status=1)["baseline"]["blown_up"], "comet")

    def test_a_terminal_gets_a_progress_bar(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        printed = subprocess.check_output([JOSTLE, "run", "bounce", "--seconds", "1"], stderr=terminal)
        self.assertEqual(json.loads(printed)["steps"], 60)
        os.set_blocking(screen, False)
        self.assertIn(b"step 1/60", os.read(screen, 4096))


class Checking(ProgramTest):
    def write_fall(self, **more):
        falls = {"what": "It falls.", "body": "ball", "field": "vz", "at": "end", "low": -9.82, "high": -9.8}
        hovers = {"what": "It hovers.", "body": "ball", "field": "z", "at": "min", "low": 0.9}
        self.write_scene(**{"duration": 1, "bodies": [BALL], "expect": [falls, hovers]} | more)

    def test_each_check_has_its_value_and_a_failure_says_why(self):
        self.write_fall()
        done = self.jostle("check s.json", status=1)
        result = json.loads(done.stdout)
        self.assertEqual((result["passed"], result["failed"]), (1, 1))
        falls, hovers = result["checks"]
        self.assertAlmostEqual(falls["value"], -9.81, places=4)
        self.assertEqual((falls["passed"], hovers["passed"], hovers["high"]), (True, False, None))
        self.assertRegex(done.stderr, r'^jostle: failed: z of "ball" .* It hovers.\n$')

    def test_flags_count(self):
        self.write_fall()
        checks = self.result("check s.json --seconds 0.1 --threads 1", status=1)["checks"]
        self.assertEqual([check["passed"] for check in checks], [False, True])
        self.assertEqual(self.result("check heavy_landing")["failed"], 0)
        self.assertGreater(self.result("check heavy_landing --solver baseline", status=1)["failed"], 0)

    def test_expectations_never_change_the_simulation(self):
        self.write_fall()
        checked = self.result("check s.json", status=1)["state_hash"]
        self.write_fall(expect=[])
        self.assertEqual(self.result("run s.json")["state_hash"], checked)

    def test_a_scene_without_expectations_passes_with_a_warning(self):
        done = self.jostle("check bounce --seconds 1")
        self.assertIn('no "expect"', done.stderr)
        self.assertEqual([json.loads(done.stdout)[key] for key in ("passed", "failed", "checks")], [0, 0, []])

    def test_a_blow_up_fails_every_check(self):
        self.write_fall(dt=24, duration=240, gravity=[0, 0, 0], bodies=[BALL | {"velocity": [1e7, 0, 0]}])
        result = self.result("check s.json", status=1)
        self.assertEqual((result["blown_up"], result["passed"], result["failed"]), ("ball", 0, 2))


class Repeating(ProgramTest):
    def test_the_thread_count_never_changes_a_trajectory(self):
        for scene, seconds in (("spheres", 1.2), ("pyramid_hit", 1.5), ("chain", 1)):
            for solver in ("baseline", "optimizer"):
                with self.subTest(scene=scene, solver=solver):
                    outcomes = set()
                    for threads in (1, 2, 5):
                        flags = f"--seconds {seconds} --solver {solver} --threads {threads}"
                        run = self.result(f"run {scene} {flags} --trajectory out.csv --every 10")
                        outcomes.add((run["state_hash"], (self.folder / "out.csv").read_bytes()))
                    self.assertEqual(len(outcomes), 1)

    def test_more_threads_than_cores_really_start(self):
        one_core = {min(os.sched_getaffinity(0))}
        expected = 4 if os.environ.get("JOSTLE_SANITIZER") == "thread" else 3  # It has a thread of its own.
        with subprocess.Popen(
            [JOSTLE, "run", "spheres_10k", "--threads", "3", "--seconds", "1", "--device", "cpu"],
            stdout=subprocess.DEVNULL,
            preexec_fn=lambda: os.sched_setaffinity(0, one_core),
        ) as process:
            most = 0
            while most < expected and process.poll() is None:
                most = max(most, len(os.listdir(f"/proc/{process.pid}/task")))
                time.sleep(0.01)
            process.terminate()
        self.assertEqual(most, expected)


class BadInput(ProgramTest):
    def test_scenes(self):
        for command in ("run", "info", "check", "compare", *(["view", "--screenshot out.png"] if HAS_VIEWER else [])):
            self.refused(f"{command} gone.json", "gone.json: no such file")
            for change, cause in (
                ({"mass": -1}, "mass: must be positive"),
                ({"mass": float("nan")}, "mass: NaN is not a finite number"),
                ({"shape": {"type": "hull", "file": "gone.obj"}}, "gone.obj: no such file"),
                ({"shape": {"type": "blob"}}, 'unknown shape "blob"'),
            ):
                self.write_scene(bodies=[BALL | change])
                self.refused(f"{command} s.json", "s.json:1:", '"ball"', cause)
            (self.folder / "s.json").write_text('{"bodies":\n [}')
            self.refused(f"{command} s.json", "s.json:2:3: invalid JSON")

    def test_flags(self):
        for flags in ("--threads 0", "--every 0", "--every 1.5", "--seconds nan", "--seconds -1", "--substeps 0"):
            self.refused(f"run bounce {flags}", flags.split()[0])
        self.refused("run bounce --device tpu", "--device", "cuda")
        self.refused("run bounce --device cuda", "CUDA")
        self.refused("run bounce --solver optimiser", 'Did you mean "optimizer"?')
        self.refused("run bounce --set baumgart=0.1", 'Did you mean "baumgarte"?')
        self.refused("run bounce --set baumgarte=2", "0 to 1")
        self.refused("run bounce --set baumgarte", "KEY=VALUE")
        self.refused("run bounce --fast", "--fast")
        self.refused("run", "SCENE")
        self.refused("rnu bounce", 'Did you mean "run"?')
        self.refused("--size 800", "WxH")
        self.refused("--overlay nonsense", "nonsense")

    def test_what_is_not_built_says_so(self):
        self.refused("run bounce --solver exakt", "exact")

    def test_output_files(self):
        self.write_scene(bodies=[BALL])
        self.refused("run s.json --trajectory no/out.csv", "no/out.csv", "No such file")
        self.refused("run s.json --trajectory ./s.json", "the scene's own file")
        self.assertEqual(self.result("info s.json")["bodies"], 1)


class WithoutDisplay(ProgramTest):
    def test_bare_program_compares_off_screen_and_spares_existing_files(self):
        precious = self.folder / "jostle-tower.png"
        precious.write_text("mine")
        done = self.jostle("")
        self.assertIn("cannot open a window", done.stderr)
        result = json.loads(done.stdout)
        self.assertLess(result["optimizer"]["penetration_um"]["mean"], result["baseline"]["penetration_um"]["mean"])
        self.assertEqual(precious.read_text(), "mine")
        if HAS_VIEWER:
            self.assertEqual((self.folder / result["screenshot"]).read_bytes()[:4], b"\x89PNG")

    def test_bare_program_compares_even_without_opengl(self):
        done = self.jostle("", __EGL_VENDOR_LIBRARY_FILENAMES=str(self.folder / "none.json"))
        self.assertIn("no picture", done.stderr)
        result = json.loads(done.stdout)
        self.assertEqual((result["optimizer"]["steps"], result["screenshot"]), (600, None))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_named_scene_needs_a_window(self):
        for line in ("bounce", "view bounce", "--compare bounce"):
            self.refused(line, "cannot open a window", "--screenshot")


class Recordings(ProgramTest):
    def record(self):
        self.write_scene(bodies=[FLOOR, BALL])
        run = self.result("run s.json --seconds 0.6 --solver baseline --record r.jrec")
        (self.folder / "s.json").unlink()
        return run, (self.folder / "r.jrec").read_bytes()

    def test_one_needs_no_other_file_and_verifies_on_any_thread_count(self):
        run, whole = self.record()
        verdict = self.result("replay r.jrec --verify --threads 3")
        self.assertEqual([verdict[key] for key in ("verified", "steps", "state_hash")], [True, 36, run["state_hash"]])
        info = self.result("info r.jrec")
        self.assertEqual([info["bodies"], info["total_mass"], info["warnings"]], [2, 2, []])
        self.assertEqual([info["recording"][key] for key in ("solver", "bytes")], ["baseline", len(whole)])

    def test_a_run_tells_its_events_and_its_ledger(self):
        run = self.result("run thin_wall --set continuous=off --seconds 0.5 --record r.jrec")
        self.assertEqual(run["event_counts"]["tunnelling"], 1)
        (event,) = [event for event in run["events"] if event["kind"] == "tunnelling"]
        self.assertTrue(event["body"] and event["explanation"] and event["remedies"])
        self.assertEqual(self.result("info r.jrec")["recording"]["events"], run["events"])

        self.write_scene(bodies=[FLOOR, BALL])
        energy = self.result("run s.json --seconds 1")["energy_j"]
        self.assertAlmostEqual(energy["at_start"], 2 * 9.81, places=5)
        self.assertAlmostEqual(energy["kinetic"] + energy["potential"], 2 * 9.81 * 0.1, places=5)
        self.assertAlmostEqual(energy["impact_loss"] - energy["unexplained"], 2 * 9.81 * 0.9, places=5)

    def test_one_that_was_killed_verifies_as_far_as_it_goes(self):
        self.write_scene(bodies=[FLOOR, BALL])
        path = self.folder / "r.jrec"
        with subprocess.Popen([JOSTLE, "run", "s.json", "--seconds", "1e6", "--record", path], cwd=self.folder) as run:
            while run.poll() is None and not (path.exists() and path.stat().st_size > 10000):
                time.sleep(0.01)
            run.kill()
        done = self.jostle("replay r.jrec --verify")
        self.assertIn("cut short", done.stderr)
        self.assertGreater(json.loads(done.stdout)["steps"], 5)

    def test_an_altered_one_fails(self):
        _, whole = self.record()
        middle = len(whole) // 2
        (self.folder / "r.jrec").write_bytes(whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :])
        self.refused("replay r.jrec --verify", "r.jrec", "damaged", "checksum")

        # The scene of one run with the frames of another: every checksum is good.
        self.write_scene(bodies=[FLOOR, BALL | {"mass": 3}])
        self.jostle("run s.json --seconds 0.6 --solver baseline --record other.jrec")
        other = (self.folder / "other.jrec").read_bytes()
        (self.folder / "r.jrec").write_bytes(other[: self.first_frame(other)] + whole[self.first_frame(whole) :])
        self.assertFalse(self.result("replay r.jrec --verify", status=1)["verified"])

    def first_frame(self, recording):
        place = 12
        while recording[place] != ord("F"):
            place += 14 + int.from_bytes(recording[place + 2 : place + 6], "little")
        return place

    def test_one_from_another_build_cannot_be_compared(self):
        shutil.copy(ROOT / "tests/recording/released/1-everything.jrec", self.folder / "r.jrec")
        done = self.jostle("replay r.jrec --verify", status=2)
        self.assertIn("cannot be compared", done.stderr)
        self.assertIn("another build", json.loads(done.stdout)["incomparable"])

    def test_mistakes(self):
        self.record()
        self.write_scene(bodies=[BALL])
        self.refused("replay s.json", "not a jostle recording")
        self.refused("replay missing.jrec --verify", "missing.jrec", "No such file")
        self.refused("replay r.jrec --verify --at 1", "--verify")
        self.refused("replay r.jrec", "cannot open a window", "--verify")
        self.refused("run r.jrec", "jostle replay")
        self.refused("run s.json --record s.json", "scene's own file")
        self.refused("run s.json --record missing/r.jrec", "missing/r.jrec")
        self.refused("run s.json --record /dev/full", "No space")
        self.refused("run s.json --record out --trajectory ./out", "same file")
        self.refused("view s.json --history-mb -1", "--history-mb")


if __name__ == "__main__":
    unittest.main()
