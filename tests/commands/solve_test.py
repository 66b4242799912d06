"""`jostle solve`, on the problems that the program in the environment variable PROBLEMS writes."""

import os
import subprocess
import unittest

from command_line_test import ProgramTest


class Solving(ProgramTest):
    def setUp(self):
        super().setUp()
        subprocess.run([os.environ["PROBLEMS"], self.folder], check=True)

    def test_a_problem_is_solved(self):
        solved = self.result("solve wall.hdf5 --out s.hdf5 --curve")
        self.assertEqual([solved[key] for key in ("title", "form", "contacts")], ["wall", "global", 8 * 78])
        self.assertLessEqual(solved["error"], 1e-8)
        self.assertEqual(solved["curve"][-1]["iteration"], solved["iterations"])
        self.assertEqual(self.result("solve s.hdf5")["error"], solved["error"])
        self.assertLess(self.result("solve wall.hdf5 --tolerance 1e-3")["iterations"], solved["iterations"])

    def test_a_solve_that_stops_short_says_so_and_writes_its_best(self):
        done = self.jostle("solve wall.hdf5 --out s.hdf5 --method Gauss_Seidel --iterations 2", status=1)
        self.assertIn("did not converge", done.stderr)
        self.assertGreater((self.folder / "s.hdf5").stat().st_size, (self.folder / "wall.hdf5").stat().st_size)
        self.assertFalse(self.result("solve wall.hdf5 --tolerance 1e-300 --time-limit 0.01", status=1)["converged"])

    def test_a_step_of_a_run_is_exported_and_solved(self):
        last = self.result("run card_house --seconds 0.5 --solver exact --fclib cards.hdf5")
        self.assertEqual((last["solver"], last["fclib"]["step"]), ("exact", 30))
        solved = self.result("solve cards.hdf5")
        self.assertEqual((solved["title"], solved["contacts"]), ("card_house, step 30", last["fclib"]["contacts"]))

        done = self.jostle("run machines --seconds 1 --fclib machines.hdf5 --fclib-step Busiest")
        self.assertRegex(done.stderr, "rows of joints are eliminated, and .* frozen")
        self.assertEqual(self.result("solve machines.hdf5")["equalities"], 0)

        self.refused("run chain --seconds 0.1 --fclib none.hdf5", "no contacts")
        self.refused("run bounce --seconds 0 --fclib none.hdf5", "did not take")
        self.assertFalse((self.folder / "none.hdf5").exists())
        self.refused("run bounce --fclib absent/p.hdf5", "absent/p.hdf5")
        self.refused("run bounce --fclib same --record same", "same file")

    def test_bad_input(self):
        (self.folder / "cut.hdf5").write_bytes((self.folder / "wall.hdf5").read_bytes()[:5000])
        self.assertEqual(len(self.jostle("solve cut.hdf5 --out s.hdf5", status=2).stderr.splitlines()), 1)
        self.assertFalse((self.folder / "s.hdf5").exists())
        self.refused("solve absent.hdf5", "absent.hdf5")
        self.refused("solve wall.hdf5 --method newtn", "newton")
        self.refused("solve wall.hdf5 --tolerance nan", "--tolerance")
        self.refused("solve wall.hdf5 --out absent/s.hdf5", "absent/s.hdf5")


if __name__ == "__main__":
    unittest.main()
