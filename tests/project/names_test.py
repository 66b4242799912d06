"""Two types of one name link without a word, and then share whichever template instances the linker met first."""

import re
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("app", "engine", "gpu", "include", "render", "tests")
NAMESPACE = re.compile(r"(?:inline )?namespace ?([\w:]*) \{$")
TYPE = re.compile(r"(?:struct|class|union|enum class|enum) (?:alignas\(\w+\) |[A-Z_]+ )?([\w:]+)(?: final)? [:{]")


def shared_types(source):
    """The full names of the types that it defines outside any anonymous namespace. It relies on the formatting."""
    scopes = []
    for line in source.splitlines():
        if opened := NAMESPACE.match(line):
            scopes.append(opened[1])
        elif line.startswith("}  // namespace"):
            scopes.pop()
        elif all(scopes) and (defined := TYPE.match(line)):
            yield "::".join([*scopes, defined[1]])


class TypeNames(unittest.TestCase):
    def test_each_has_one_definition(self):
        places = defaultdict(set)
        for file in (file for folder in FOLDERS for file in (ROOT / folder).rglob("*")):
            # A stand-in for a missing feature is never linked beside the real thing.
            if file.suffix in (".h", ".cpp", ".cu", ".cuh") and not file.stem.endswith("_absent"):
                for name in shared_types(file.read_text()):
                    places[name].add(str(file.relative_to(ROOT)))
        self.assertIn("jostle::Model", places)
        self.assertEqual({name: files for name, files in places.items() if len(files) > 1}, {})

    def test_only_shared_definitions_count(self):
        lines = ["namespace a::b {", "namespace {", "struct Own {};", "}  // namespace", "struct Later;"]
        lines += ["class Box final : Shape {", "enum class Kind : int {", "}  // namespace a::b"]
        self.assertEqual(list(shared_types("\n".join(lines))), ["a::b::Box", "a::b::Kind"])


if __name__ == "__main__":
    unittest.main()
