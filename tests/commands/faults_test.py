"""A full disk, a closed pipe, Ctrl-C and a blow-up, for each file that a command writes."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time
import unittest

from command_line_test import BALL, ENVIRONMENT, FLOOR, HAS_VIEWER, JOSTLE, ROOT, ProgramTest

GOOD = b"a good file"
SWEEP = "sweep s.json --vary sweeps=1,2 --seconds 0.1 --report r.html"
REPORT = ("r.html", "r.json", "r.csv", "r.settings.csv")
INTERRUPTIONS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class FaultTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write_scene(bodies=[FLOOR, BALL])

    def put_good(self, *names):
        for name in names:
            (self.folder / name).write_bytes(GOOD)

    def assert_good(self, *names):
        for name in names:
            self.assertEqual((self.folder / name).read_bytes(), GOOD, name)

    def partial_files(self):
        return sorted(path.name for path in self.folder.glob("*.partial"))

    def start(self, line, room=None, stdout=subprocess.PIPE):
        """With `room`, no file can grow past so many bytes."""

        def prepare():
            for number in INTERRUPTIONS:
                signal.signal(number, signal.SIG_DFL)  # The tests may run under nohup.
            if room is not None:
                resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        process = subprocess.Popen(
            [JOSTLE, *line.split()],
            cwd=self.folder,
            env=ENVIRONMENT | {"MESA_SHADER_CACHE_DISABLE": "true"},
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=prepare,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def last_words(self, process, status):
        said = process.communicate(timeout=120)[1]
        self.assertEqual(process.returncode, status, said)
        return said

    def interrupt(self, line, when, number=signal.SIGINT):
        process = self.start(line)
        while process.poll() is None and not when(process):
            time.sleep(0.005)
        process.send_signal(number)
        return self.last_words(process, -number)

    def has_lines(self, name, count):
        path = self.folder / name
        return lambda _: path.exists() and path.read_bytes().count(b"\n") > count


class FullDisk(FaultTest):
    def test_whole_files_stay_as_they_were(self):
        shutil.copy(ROOT / "tests/formats/1/drop_tests.csv", self.folder / "d.csv")
        self.result("run s.json --seconds 1 --fclib p.hdf5")
        lines = ["run s.json --seconds 1 --fclib out", "solve p.hdf5 --out out", "train --measurements d.csv --out out"]
        if HAS_VIEWER:
            lines.append("s.json --size 320x240 --screenshot out")
        for line in lines:
            with self.subTest(line):
                self.put_good("out")
                said = self.last_words(self.start(line, room=1000), 2)
                if "cannot draw off screen" in said:
                    self.skipTest(said)
                self.assertIn("out: cannot write the file: File too large.", said)
                self.assert_good("out")
                self.assertEqual(self.partial_files(), [])

    def test_a_trajectory_and_a_recording_stay_beside_older_files(self):
        for flag, name in (("--trajectory", "t.csv"), ("--record", "r.jrec")):
            self.put_good(name)
            said = self.last_words(self.start(f"run s.json --seconds 100 {flag} {name}", room=20000), 2)
            self.assertIn(f"is in {name}.partial", said)
            self.assert_good(name)
        self.assertTrue((self.folder / "t.csv.partial").read_text().endswith("\n"))
        self.assertNotIn(None, self.rows("t.csv.partial")[-1].values())
        self.assertGreater(self.result("replay r.jrec.partial --verify")["steps"], 5)

    def test_a_report_is_replaced_whole_or_not_at_all_and_its_runs_are_kept(self):
        self.put_good(*REPORT)
        self.assertIn("r.html: cannot write", self.last_words(self.start(SWEEP, room=8000), 2))
        self.assert_good(*REPORT)
        self.assertEqual(self.partial_files(), [])
        self.assertEqual(self.result(SWEEP)["resumed"], 2)

    def test_a_sweep_and_a_training_say_so_and_the_sweep_goes_on_later(self):
        many = f"{SWEEP} --seeds 0-9"
        self.assertIn("r.progress: cannot write the file: File too large", self.last_words(self.start(many, 3000), 2))
        result = self.result(many)
        self.assertEqual((len(result["runs"]), result["resumed"] > 0), (20, True))
        self.put_good("m.json")
        self.assertIn("File too large", self.last_words(self.start("train --out m.json", room=200), 2))
        self.assert_good("m.json")

    def test_standard_output(self):
        for line in ("scenes", "--help", "--version", "schema"):
            with self.subTest(line), open("/dev/full", "w") as full:
                self.assertIn("standard output: No space left", self.last_words(self.start(line, stdout=full), 2))


class ClosedPipe(FaultTest):
    def without_reader(self, line):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        return self.last_words(self.start(line, stdout=writing), 2)

    def test_the_files_are_whole_all_the_same(self):
        self.assertIn("standard output: Broken pipe", self.without_reader("run s.json --seconds 1 --trajectory t.csv"))
        self.assertEqual(len(self.rows("t.csv")), 61)

    def test_a_trajectory_into_it_ends_the_run(self):
        self.put_good("r.jrec")
        self.assertIn("Broken pipe", self.without_reader("run s.json --trajectory /dev/stdout --record r.jrec"))
        self.assert_good("r.jrec")


class Interruption(FaultTest):
    RUN = "run s.json --seconds 1e6 --trajectory t.csv --record r.jrec"

    def test_a_run_ends_its_files_at_one_step(self):
        said = self.interrupt(self.RUN, self.has_lines("t.csv", 20))
        steps = int(self.rows("t.csv")[-1]["step"])
        self.assertIn(f"interrupted. The run had taken {steps} of", said)
        verdict = self.result("replay r.jrec --verify")
        self.assertEqual([verdict["steps"], verdict["cut_short"], self.partial_files()], [steps, False, []])

    def test_a_run_leaves_older_files_alone(self):
        for number in INTERRUPTIONS:
            with self.subTest(number):
                self.put_good("t.csv", "r.jrec", "p.hdf5")
                said = self.interrupt(f"{self.RUN} --fclib p.hdf5", self.has_lines("t.csv.partial", 20), number)
                self.assert_good("t.csv", "r.jrec", "p.hdf5")
                self.assertEqual(self.partial_files(), ["r.jrec.partial", "t.csv.partial"])
                for name in self.partial_files():
                    self.assertIn(name, said)
                    (self.folder / name).unlink()

    def test_a_sweep_and_a_training_say_how_to_go_on(self):
        self.put_good(*REPORT, "m.json")
        said = self.interrupt(f"{SWEEP} --seeds 0-999 --seconds 5", self.has_lines("r.progress", 2))
        self.assertIn("are in r.progress, and the same command goes on", said)
        said = self.interrupt("train --out m.json --threads 1", self.has_lines("m.json.progress", 2))
        self.assertIn("goes on from m.json.progress", said)
        self.assert_good(*REPORT, "m.json")

    def test_a_solve_puts_its_best_beside_an_older_answer(self):
        def has_worked(process):
            with open(f"/proc/{process.pid}/stat") as facts:
                return int(facts.read().rsplit(")")[-1].split()[11]) > 0.5 * os.sysconf("SC_CLK_TCK")

        self.result("run pyramid --seconds 0.05 --fclib p.hdf5")
        self.put_good("s.hdf5")
        said = self.interrupt(
            "solve p.hdf5 --method gs --tolerance 1e-300 --iterations 99999999 --out s.hdf5", has_worked
        )
        self.assertIn("it was interrupted. Its best answer is in s.hdf5.partial.", said)
        self.assert_good("s.hdf5")
        self.result("solve s.hdf5.partial --tolerance 1")


class BlowUp(FaultTest):
    def test_it_replaces_no_file_and_a_good_run_does(self):
        line = "run s.json --trajectory t.csv --record r.jrec"
        self.write_scene(dt=24, duration=240, bodies=[BALL | {"velocity": [1e7, 0, 0]}])
        self.put_good("t.csv", "r.jrec", "p.hdf5")
        done = self.jostle(f"{line} --fclib p.hdf5", status=1)
        self.assert_good("t.csv", "r.jrec", "p.hdf5")
        for words in ("blew up", "t.csv.partial", "r.jrec.partial", "p.hdf5 is not written"):
            self.assertIn(words, done.stderr)
        self.assertEqual(self.rows("t.csv.partial")[-1]["step"], "5")
        self.assertEqual(self.result(f"info {json.loads(done.stdout)['recording']}")["recording"]["steps"], 5)

        self.result(f"{line} --seconds 48")
        self.assertEqual((len(self.rows("t.csv")), self.result("info r.jrec")["recording"]["steps"]), (3, 2))


if __name__ == "__main__":
    unittest.main()
