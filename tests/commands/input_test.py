"""Any names and paths, under any locale; and files that are past the limits."""

import csv
import html
import json
import os
import shlex
import shutil
import subprocess
import unittest

from command_line_test import BALL, ENVIRONMENT, FLOOR, HAS_VIEWER, JOSTLE, ROOT, ProgramTest

NAMES = ("=1+1", " @SUM(A1)", "-a;+b", 'say "hi", twice', "two\nlines", "<b>&amp;", "%s{0}###", "積み木 🧱", "\x1b[2J")
AS_CELLS = ("'=1+1", " '@SUM(A1)", "'-a;'+b", *NAMES[3:])


class Names(ProgramTest):
    def run_words(self, *words, status=0, **variables):
        done = subprocess.run([JOSTLE, *words], cwd=self.folder, env=ENVIRONMENT | variables, capture_output=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def write_named(self, name="s.json"):
        bodies = [BALL | {"name": each, "position": [place, 0, 0.1]} for place, each in enumerate(NAMES)]
        (self.folder / name).write_text(json.dumps({"duration": 0.05, "bodies": [FLOOR, *bodies]}))

    def test_a_trajectory_keeps_them_as_text(self):
        self.write_named()
        self.result("run s.json --seconds 0 --trajectory t.csv")
        self.assertEqual(tuple(row["body"] for row in self.rows("t.csv")), AS_CELLS)

    def test_a_report_keeps_them_as_text_and_its_command_runs_again(self):
        name = "-<img src=x> it's $HOME;.json"
        self.write_named(name)
        first = json.loads(self.run_words("sweep", "--vary", "sweeps=1,2", "--report", "r.html", "--", name).stdout)
        page = (self.folder / "r.html").read_text()
        self.assertNotIn("<img", page)
        self.assertIn(name, html.unescape(page))
        self.assertEqual(self.rows("r.csv")[0]["scene"], "'" + name)
        again = json.loads(self.run_words(*shlex.split(first["command"])[1:]).stdout)
        self.assertEqual(*([run["state_hash"] for run in result["runs"]] for result in (first, again)))

    def test_they_do_not_command_the_terminal(self):
        said = self.run_words("info", "\x1b[2Jgone.json", status=2).stderr
        self.assertEqual(said, b"jostle: \\x1b[2Jgone.json: no such file.\n")

    def test_any_path_works_under_any_locale(self):
        folder = self.folder / os.fsdecode("-a b'\"%s{}#?*:\\é積".encode() + b"\xff")
        shutil.copytree(ROOT / "tests/formats/1", folder)
        hashes = set()
        for locale in ("C", "C.UTF-8", "de_DE.UTF-8", "tr_TR.ISO-8859-9"):
            files = ("--trajectory", folder / "t.csv", "--record", folder / "r.jrec", "--fclib", folder / "p.hdf5")
            done = self.run_words("run", folder / "scene.json", "--seconds", "0.02", *files, LC_ALL=locale)
            self.assertNotIn(b"warning", done.stderr)
            hashes.add((json.loads(done.stdout)["state_hash"], (folder / "t.csv").read_bytes()))
        self.assertEqual(len(hashes), 1)
        self.run_words("replay", folder / "r.jrec", "--verify")
        self.run_words("solve", folder / "p.hdf5", "--tolerance", "1", "--out", folder / "s.hdf5")
        self.run_words(
            "sweep", folder / "scene.json", "--seeds", "0", "--seconds", "0.01", "--report", folder / "r.html"
        )
        with (folder / "r.csv").open(errors="replace", newline="") as table:
            self.assertEqual(len(list(csv.reader(table))), 2)

    @unittest.skipUnless(HAS_VIEWER, "there is no viewer")
    def test_a_window_draws_what_follows_two_hashes(self):
        pictures = set()
        for description in ("a##b", "a##c"):
            self.write_scene(description=description, bodies=[])
            done = subprocess.run(
                [JOSTLE, "s.json", "--size", "800x600", "--screenshot", "w.png"],
                cwd=self.folder,
                capture_output=True,
                text=True,
            )
            if "cannot draw off screen" in done.stderr:
                self.skipTest(done.stderr)
            pictures.add((self.folder / "w.png").read_bytes())
        self.assertEqual(len(pictures), 2)


class Limits(ProgramTest):
    def refuses(self, name, text, *words):
        (self.folder / name).write_text(text)
        self.refused(f"info {name}", name, *words)

    def test_size(self):
        with (self.folder / "s.json").open("wb") as file:
            file.truncate(1 << 40)  # It takes no room, and could not be read.
        self.refused("info s.json", "s.json: the file is larger than 256 MiB")

    def test_nesting(self):
        self.refuses("s.json", "[" * 1_000_000, "more than 32 levels")
        self.refuses("r.urdf", "<robot>" + "<a>" * 1_000_000, "nested too deeply")

    def test_values(self):
        self.refuses("s.json", "[" + "0," * 20_000_000 + "0]", "more than 20000000 JSON values")

    def test_counts(self):
        for key, most in (("bodies", 2_000_000), ("joints", 1_000_000), ("rods", 100_000), ("robots", 10_000)):
            self.refuses(
                "s.json", json.dumps({key: [0] * (most + 1)}), f"{key}: there are {most + 1}", f"may have {most}."
            )
        self.refuses("r.urdf", "<robot>" + "<link/>" * 10_001 + "</robot>", "10001 links")
        self.refuses("r.xml", "<mujoco><worldbody>" + "<body/>" * 10_001 + "</worldbody></mujoco>", "10001 bodies")


class SavedAgain(ProgramTest):
    def test_shards_merge_with_blank_lines_and_without_a_last_line_end(self):
        for shard, end in ((1, "\r\n \r\n\r\n"), (2, "")):
            text = (ROOT / f"tests/formats/1/sweep.shard-{shard}-of-2.jsonl").read_text()
            (self.folder / f"{shard}.jsonl").write_text(text.rstrip() + end)
        self.assertEqual(len(self.result("merge 1.jsonl 2.jsonl")["runs"]), 4)

    def test_a_zero_byte_in_xml_is_named(self):
        (self.folder / "r.urdf").write_text('<robot>\n<link name="a\0"/></robot>')
        self.refused("info r.urdf", "r.urdf:2: a zero byte")


class UnknownKeys(ProgramTest):
    def test_one_that_is_like_none_gets_them_all_nearest_first(self):
        self.write_scene(bodies=[BALL | {"shape": {"type": "capsule", "radius": 1, "length": 1, "height": 1}}])
        (warning,) = self.result("info s.json")["warnings"]
        self.assertIn("height: unknown key, ignored. The keys here are, nearest first: length, ", warning)

    def test_a_robots_file_gets_the_nearest_too(self):
        (self.folder / "r.urdf").write_text(
            """<robot><link name="a"><colision/><collision><origin xzy="0 0 1"/>
            <geometry><sphere radius="1"/></geometry></collision></link></robot>"""
        )
        warnings = " ".join(self.result("info r.urdf")["warnings"])
        self.assertIn('<colision> (did you mean "collision"?)', warnings)
        self.assertIn('<origin xzy> (did you mean "xyz"?)', warnings)


if __name__ == "__main__":
    unittest.main()
