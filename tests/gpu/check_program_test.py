"""The GPU check is one small file that needs nothing of the build's libraries."""

import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

PROGRAM = Path(sys.argv.pop(1))


class CheckProgram(unittest.TestCase):
    def test_it_is_small_and_needs_only_the_c_library(self):
        self.assertLess(PROGRAM.stat().st_size, 50e6)
        listed = subprocess.run(["ldd", PROGRAM], capture_output=True, text=True, check=True).stdout
        needed = set(re.findall(r"^\s*(\S+)\.so\S* =>", listed, re.MULTILINE))
        self.assertIn("libc", needed)
        self.assertLessEqual(needed, {"libc", "libm", "libdl", "librt", "libpthread"})

    def test_it_says_why_it_has_no_card(self):
        run = subprocess.run([PROGRAM], capture_output=True, text=True, env={**os.environ, "CUDA_VISIBLE_DEVICES": ""})
        self.assertEqual(run.returncode, 2)
        self.assertIn("CUDA", run.stderr)

    def test_its_tests_pass_on_the_host_back_end(self):
        run = subprocess.run([PROGRAM, "--emulated", "--tests"], capture_output=True, text=True)
        self.assertEqual((run.returncode, run.stdout.count("ok: ")), (0, 6), run.stdout + run.stderr)


if __name__ == "__main__":
    unittest.main()
