"""Prints what clang-tidy must read to see these files: each one's batch, or else itself. Usage: BUILD CLANG FILE...

It first precompiles the build's header sets, because clang-tidy cannot read the compiler's own.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path


def precompile(entry: dict[str, str], clang: str) -> subprocess.Popen[bytes]:
    """Clang finds HEADER.pch by itself when a command line includes HEADER."""
    compiler, *words = shlex.split(entry["command"])
    options = words[: words.index("-x")]
    header = entry["file"].removesuffix(".cxx")
    # As clang-tidy does, take the target and the standard library from the build's compiler.
    place = ["-ccc-install-dir", str(Path(compiler).parent), f"--target={Path(compiler).name.rpartition('-')[0]}"]
    # clang-tidy defines the macro, and a precompiled header has to agree.
    tidy = ["-w", "-Xclang", "-setup-static-analyzer", "-fpch-instantiate-templates"]
    return subprocess.Popen([clang, *place, *options, *tidy, "-x", "c++-header", header, "-o", f"{header}.pch"])


def units_of(files: list[str], entries: list[dict[str, str]]) -> set[str]:
    batches = [entry["file"] for entry in entries if Path(entry["file"]).parent.name == "Unity"]
    batch_of = {file: batch for batch in batches for file in re.findall('#include "(.*)"', Path(batch).read_text())}
    return {batch_of.get(str(Path(file).resolve()), file) for file in files}


def main() -> int:
    build, clang, *files = sys.argv[1:]
    entries = json.loads((Path(build) / "compile_commands.json").read_text())
    jobs = [precompile(entry, clang) for entry in entries if entry["file"].endswith("cmake_pch.hxx.cxx")]
    print(*sorted(units_of(files, entries)), sep="\n")
    return max((abs(job.wait()) for job in jobs), default=0)


if __name__ == "__main__":
    sys.exit(main())
