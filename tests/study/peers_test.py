"""bench/compare_peers.py, with jostle's own solvers standing in for the peers' runners."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import compare_peers
from compare_peers import Score


class Peers(unittest.TestCase):
    def test_who_beats_whom(self):
        ours = Score(10, 2)
        self.assertTrue(Score(9, 1.9).beats(ours))
        for score in (Score(11, 1), Score(1, 3), Score(step_ms=1, fault="falls"), Score(fault="dearer")):
            self.assertFalse(score.beats(ours))
        self.assertFalse(Score(1, 1).beats(Score(5, 2)))
        self.assertTrue(Score(900, 1).beats(Score(step_ms=2, fault="falls")))

    def compare(self, our_solver, peer_solver):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for engine in ("jolt", "bullet", "mujoco"):
                runner = folder / f"{engine}_run"
                runner.write_text(
                    '#!/bin/sh\n[ "$1" = --tight ] && shift\n[ "$1" = --substeps ] && shift 2\n'
                    f'exec "$JOSTLE" run --solver {peer_solver} "$@"\n'
                )
                runner.chmod(0o755)
            command = [sys.executable, compare_peers.__file__, "heavy_on_light", f"--flags=--solver {our_solver}"]
            command += ["--jostle", os.environ["JOSTLE"], "--judge", os.environ["JUDGE"], "--runners", folder]
            done = subprocess.run([*command, "--chart", folder / "c.svg"], capture_output=True, text=True)
            return done, ElementTree.parse(folder / "c.svg")

    def test_a_fallen_stack_does_not_count(self):
        done, chart = self.compare("optimizer", "baseline")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(done.stdout.count("| falls /"), len(compare_peers.SETTINGS))
        self.assertIn("heavy_on_light", "".join(chart.getroot().itertext()))

        done, _ = self.compare("baseline", "optimizer")
        self.assertEqual(done.returncode, 1)
        self.assertIn("missed: heavy_on_light, seed 0: jostle falls", done.stderr)


if __name__ == "__main__":
    unittest.main()
