"""Prints what a pile of spheres costs as it widens, and exits with 1 if it grows by more than it should."""

import argparse
import sys
import time
from pathlib import Path

from make_scenes import Json
from trial import RunFailed, run_for_json

ACROSS = (8, 25, 79)  # Of 16 layers: 1,024, 10,000 and 99,856 spheres.
MOST_GROWTH = 1.5
MOST_BYTES_PER_BODY = 4096
LEAST_SECONDS = 12


def quickest(*command: str | Path) -> Json:
    """A short run is repeated, or a slow moment of the machine would pass for good scaling."""
    end = time.monotonic() + LEAST_SECONDS
    runs = [run_for_json(*command)]
    while time.monotonic() < end:
        runs.append(run_for_json(*command))
    return min(runs, key=lambda run: float(run["wall_ms_per_step"]))


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench-scaling", description=__doc__)
    parser.add_argument("--scaling", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--steps", default="60", help="how many steps each pile takes")
    arguments = parser.parse_args()

    print("| spheres | contacts | sweeps | ms a step | µs a contact | bytes a body | speed on 2 threads |")
    print("| --- " * 7 + "|")
    costs = []
    for across in ACROSS:
        one, two = (quickest(arguments.scaling, str(across), threads, arguments.steps) for threads in "12")
        costs.append(1e3 * one["cpu_ms_per_step"] / max(one["contacts"], 1))
        print(
            f"| {one['bodies']:,} | {one['contacts']:,.0f} | {one['sweeps']:.0f} "
            f"| {one['cpu_ms_per_step']:,.1f} | {costs[-1]:.2f} | {one['bytes_per_body']:,.0f} "
            f"| {one['wall_ms_per_step'] / two['wall_ms_per_step']:.2f} |",
            flush=True,
        )
    growth, size = costs[-1] / costs[0], one["bytes_per_body"]
    print(f"\nTime per contact grows {growth:.2f} times; the target is under {MOST_GROWTH}.")
    print(f"The widest pile takes {size:,.0f} bytes a body; the target is under {MOST_BYTES_PER_BODY:,}.")
    return int(growth >= MOST_GROWTH or size >= MOST_BYTES_PER_BODY)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except RunFailed as error:
        sys.exit(str(error))
