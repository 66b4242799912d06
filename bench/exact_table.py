"""Prints the table of exact methods against problems, for docs/exact.md."""

import argparse
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

METHODS = ("auto", "gauss-seidel", "newton", "admm", "interior-point")
LIMIT = 1  # Processor seconds, after which a method is stopped.


def call(*command: object) -> dict[str, Any]:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def cell(result: dict[str, Any]) -> str:
    if not result["converged"]:
        return f"*{result['error']:.0e}*"
    milliseconds = 1000 * result["seconds"]
    return f"{milliseconds:,.{1 if milliseconds < 10 else 0}f} ({result['iterations']:,})"


def print_row(jostle: Path, problem: Path) -> None:
    def solve(method: str) -> dict[str, Any]:
        return call(jostle, "solve", problem, "--method", method, "--time-limit", LIMIT)

    with ThreadPoolExecutor() as pool:
        results = list(pool.map(solve, METHODS))
    print(f"| {problem.stem} | {results[0]['contacts']:,} |", " | ".join(map(cell, results)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jostle", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--generator", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("problems", type=Path, nargs="*", help="FCLIB files, beside the generated ones")
    arguments = parser.parse_args()
    print("| problem | contacts |", " | ".join(f"`{method}`" for method in METHODS), "|")
    print("| --- " * (2 + len(METHODS)) + "|")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([arguments.generator, folder], check=True)
        for problem in [*arguments.problems, *sorted(Path(folder).iterdir())]:
            print_row(arguments.jostle, problem)


if __name__ == "__main__":
    main()
