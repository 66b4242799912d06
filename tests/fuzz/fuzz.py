"""Runs libFuzzer on the file readers. Usage: fuzz.py FUZZER FOLDER [READER] [SECONDS]

SECONDS is processor time for each reader. FOLDER keeps each reader's corpus from run to run, and what was found.
"""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MOST_FINDINGS = 10

interrupted = threading.Event()


@dataclass(frozen=True)
class Reader:
    sources: tuple[str, ...]  # Their string literals make the dictionary.
    seeds: tuple[str, ...] = ()  # Beside those in tests/fuzz/seeds.
    longest: int = 8192


READERS = {
    "scene": Reader(
        (
            *(f"engine/io/{part}/*" for part in ("reader", "arm", "crowd")),
            *(f"engine/io/{name}.*" for name in ("scene_reader", "keywords", "expectation")),
            "engine/model/params.*",
            "engine/crowd/setting_table.*",
        ),
        ("assets/pitfalls/*.json", "assets/scenes/*.json"),
    ),
    "urdf": Reader(("engine/io/robot/urdf/*", "engine/io/robot/*.cpp"), ("tests/viewer/*.urdf",)),
    "recording": Reader(("engine/recording/*_fields.cpp",), ("tests/recording/released/*.jrec",), 1 << 17),
    "model": Reader(("engine/learn/model_file.cpp", "engine/learn/prior.h"), ("assets/model.json",), 1 << 14),
    "csv": Reader(("engine/learn/drop_tests.cpp", "engine/io/csv_table.cpp", "engine/io/curve_file.cpp")),
    "fclib": Reader(("engine/io/fclib/reader.cpp", "tests/fuzz/problem_listing.cpp")),
}


def files(*patterns: str) -> list[Path]:
    return sorted(path for pattern in patterns for path in ROOT.glob(pattern) if path.is_file())


def dictionary_of(reader: Reader) -> str:
    words = {word for path in files(*reader.sources) for word in re.findall(r'"([\w/:#]{1,30})"', path.read_text())}
    return "".join(f'"{word}"\n' for word in sorted(words) if word.isascii())


def quoted_scenes() -> Iterator[bytes]:
    """Those in the manual and in the tests."""
    for path in files("docs/*.md", "tests/**/*_test.cpp"):
        for block, literal in re.findall(r'```json\n(\{.*?)```|R"\((\{.*?)\)"', path.read_text(), re.S):
            try:
                scene = json.loads(block or literal)
            except ValueError:
                continue
            if "bodies" in scene:
                yield (block or literal).encode()


def write_seeds(fuzzer: str, name: str, folder: Path) -> None:
    seeds = [path.read_bytes() for path in files(*READERS[name].seeds, f"tests/fuzz/seeds/{name}/*")]
    if name == "scene":
        seeds += quoted_scenes()
    if name == "recording":
        subprocess.run([fuzzer, f"--record={folder}"], check=True)
    if name == "fclib":
        seeds += [seed + b"damage 1000 7\n" for seed in seeds]
    if name in ("csv", "model"):
        seeds += [seed.decode().encode("utf-16") for seed in seeds]
    for number, seed in enumerate(seeds):
        (folder / str(number)).write_bytes(seed)


def processor_seconds(pid: int) -> float:
    """With those of its children that have ended."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def run_for(command: list[str], seconds: float, log: Path, scratch: str) -> tuple[float, bool]:
    """Returns the processor time that it took, and whether it found nothing."""
    with log.open("w") as output:
        process = subprocess.Popen(command, stderr=output, env={**os.environ, "TMPDIR": scratch})
    used = 0.0
    while process.poll() is None:
        used = processor_seconds(process.pid)
        if used >= seconds or interrupted.is_set():
            process.send_signal(signal.SIGUSR1)  # It ends after the present input.
        time.sleep(0.5)
    return used, process.returncode == 0 or "run interrupted" in log.read_text(errors="replace")


def cause_in(log: str) -> str:
    found = re.search(r"^.*(?:what\(\): |runtime error: |Assertion '|hang: |SUMMARY: ).*$", log, re.M)
    return found[0].strip() if found else "see the log"


def fuzz(fuzzer: str, name: str, folder: Path, seconds: float) -> bool:
    """Goes on after a finding, until the time is used. Returns whether there was none."""
    corpus, findings = folder / "corpus", folder / "findings"
    for each in (corpus, findings):
        each.mkdir(parents=True, exist_ok=True)
    words, log = folder / "words.dict", folder / "last.log"
    words.write_text(dictionary_of(READERS[name]))
    used, inputs, found, text = 0.0, 0, 0, ""
    with tempfile.TemporaryDirectory() as seeds, tempfile.TemporaryDirectory() as scratch:
        write_seeds(fuzzer, name, Path(seeds))
        command = [fuzzer, f"--reader={name}", f"--words={words}", f"-dict={words}", f"-artifact_prefix={findings}/"]
        command += [f"-max_len={READERS[name].longest}", "-rss_limit_mb=3000"]
        command += ["-mutate_depth=2"]  # Each change is likely to be refused, which would hide the next.
        command += ["-print_final_stats=1", "-print_funcs=0", "-entropic_scale_per_exec_time=1", str(corpus), seeds]
        while used < seconds and found < MOST_FINDINGS and not interrupted.is_set():
            took, clean = run_for(command, seconds - used, log, scratch)
            text = log.read_text(errors="replace")
            used += took
            inputs += sum(map(int, re.findall(r"number_of_executed_units: (\d+)", text)[-1:]))
            if clean:
                continue
            found += 1
            kept = re.findall(r"Test unit written to (.*)", text)
            report = log.replace(kept[-1] + ".log") if kept else log
            print(f"{name}: {cause_in(text)}\n  {report}", flush=True)
            if not kept or "INITED" not in text:
                break  # It would only meet the same input again.
    edges = re.findall(r"cov: (\d+)", text) or [0]
    print(f"{name}: {used:.0f} s, {inputs} inputs, {edges[-1]} edges covered, {found} findings", flush=True)
    return found == 0


def main() -> int:
    fuzzer, folder, *choices = sys.argv[1:]
    seconds = int(choices.pop()) if choices and choices[-1].isdigit() else 600
    if unknown := [name for name in choices if name not in READERS]:
        print(f"There is no reader {unknown[0]}; there are {', '.join(READERS)}.", file=sys.stderr)
        return 2
    signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    clean = [
        fuzz(fuzzer, name, Path(folder) / name, seconds) for name in choices or READERS if not interrupted.is_set()
    ]
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
