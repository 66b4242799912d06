"""Precompiles a build's header sets for clang-tidy, which cannot read the compiler's own. Usage: BUILD CLANG"""

import json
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


def main() -> int:
    build, clang = sys.argv[1:]
    entries = json.loads((Path(build) / "compile_commands.json").read_text())
    jobs = [precompile(entry, clang) for entry in entries if entry["file"].endswith("cmake_pch.hxx.cxx")]
    return max((abs(job.wait()) for job in jobs), default=0)


if __name__ == "__main__":
    sys.exit(main())
