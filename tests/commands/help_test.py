"""Runs the examples that --help gives."""

import re
import shutil
import subprocess
import unittest
from pathlib import Path

from command_line_test import ENVIRONMENT, HAS_VIEWER, JOSTLE, ROOT, ProgramTest

# The last of two equal flags counts.
SHORTER = {"run": "0.6", "compare": "0.1", "suite": "0.02", "sweep": "0.1"}


class Examples(ProgramTest):
    def examples(self, command=""):
        return re.findall(r"(?m)^  (jostle\b.*)$", self.jostle(f"{command} --help").stdout.split("EXAMPLES:")[1])

    def run_in_shell(self, line):
        path = f"{Path(JOSTLE).parent}:{ENVIRONMENT['PATH']}"
        return subprocess.run(
            line, shell=True, cwd=self.folder, env=ENVIRONMENT | {"PATH": path}, capture_output=True, text=True
        )

    def test_every_command_has_some_and_they_work(self):
        shutil.copy(ROOT / "tests/formats/1/drop_tests.csv", self.folder / "drops.csv")
        listing = self.jostle("--help").stdout.split("SUBCOMMANDS:\n")[1].split("\n\n")[0]
        commands = re.findall(r"(?m)^  (\w+)", listing)
        self.assertGreater(len(commands), 12)
        can_draw = HAS_VIEWER and self.run_in_shell("jostle bounce --size 64x64 --screenshot /dev/null").returncode == 0
        shown = []
        for command in commands:
            examples = self.examples(command)
            self.assertTrue(examples, command)
            shown += examples
            for line in examples:
                more = f" --seconds {SHORTER[command]}" if command in SHORTER else ""
                if command in ("view", "replay") and "--verify" not in line:
                    if not can_draw:
                        continue
                    more = " --size 320x240" + ("" if "--screenshot" in line else " --screenshot window.png")
                with self.subTest(line):
                    done = self.run_in_shell(line + more)
                    self.assertEqual(done.returncode, 0, done.stderr)
        self.assertLessEqual(set(self.examples()), set(shown))


if __name__ == "__main__":
    unittest.main()
