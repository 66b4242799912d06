"""./dev takes a toolkit that is there, and fetches one only for a card."""

import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / ".ci/cuda.sh"


def find(release, card, wanted="no"):
    """What is fetched, and then the compiler, on a machine whose nvcc has that release."""
    with tempfile.TemporaryDirectory() as folder:
        listed = "echo 'GPU 0: Test card'" if card else "exit 9"
        for name, text in (("nvcc", f"echo 'Cuda compilation tools, release {release}, V1'"), ("nvidia-smi", listed)):
            (Path(folder) / name).write_text(f"#!/bin/sh\n{text}\n")
            (Path(folder) / name).chmod(0o755)
        lines = f'''set -eu; cache=CACHE; source "$1"; ensure_environment() {{ echo "$@"; }}
                    find_cuda list.yml {wanted}; echo "${{CUDACXX:-none}}"'''
        environment = {"PATH": f"{folder}:/usr/bin:/bin"}
        run = subprocess.run(["bash", "-c", lines, "-", SCRIPT], env=environment, capture_output=True, text=True)
        return (run.stdout + run.stderr).replace(folder, "").splitlines()


class FindCuda(unittest.TestCase):
    def test_a_recent_toolkit_is_taken(self):
        self.assertEqual(find("12.8", card=True), ["/nvcc"])
        self.assertEqual(find("13.0", card=False), ["/nvcc"])

    def test_one_is_fetched_for_a_card_or_on_request(self):
        self.assertEqual(find("11.8", card=True), ["cuda list.yml", "CACHE/cuda/bin/nvcc"])
        self.assertEqual(find("12.4", card=False, wanted="yes"), ["cuda list.yml", "CACHE/cuda/bin/nvcc"])

    def test_nothing_is_fetched_otherwise(self):
        self.assertEqual(find("11.8", card=False), ["none"])


if __name__ == "__main__":
    unittest.main()
