"""Prints a batch number for each C++ file, as a CMake list. Usage: choose_batches.py FILE...

Two files share a batch only if neither mentions a name that the other keeps to itself, and both open the same
namespaces. So each means what it would by itself. It relies on the layout that clang-format gives.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

MOST_FILES = 14  # Larger batches save little more, and leave cores idle.

NOT_CODE = re.compile(r"""R"(\w*)\(.*?\)\1"|//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|(?<!\w)'(?:\\.|[^'\\])*'""", re.S)
UNNAMED = re.compile(r"^namespace \{$(.*?)^\}  // namespace$", re.S | re.M)
INNERMOST = re.compile(r"\([^(){}\[\]]*\)|\{[^(){}\[\]]*\}|\[[^(){}\[\]]*\]")
ARGUMENTS = re.compile(r"<[^<>;]*>")
KEYWORDS = {"const", "noexcept", "final", "static_assert", "decltype", "requires", "try", "catch"}


@dataclass
class Names:
    private: set[str]
    mentioned: set[str]
    opened: frozenset[str]
    files: int = 1

    def suits(self, other: "Names") -> bool:
        clash = self.private & other.mentioned or other.private & self.mentioned
        return not clash and self.opened == other.opened and self.files < MOST_FILES

    def add(self, other: "Names") -> None:
        self.private |= other.private
        self.mentioned |= other.mentioned
        self.files += 1


def collapse(pattern: re.Pattern[str], mark: str, code: str) -> str:
    count = 1
    while count:
        code, count = pattern.subn(mark, code)
    return code


def declared_in(code: str) -> set[str]:
    outline = collapse(ARGUMENTS, " ", collapse(INNERMOST, "@", code))
    outline = re.sub(r"(?<!operator)(?<!=)=(?!=)[^,;]*", "@", outline)
    names = set(re.findall(r"(?<![:\w])([A-Za-z_]\w*)\s*(?:[@,;]|:(?!:)|final\b)", outline)) - KEYWORDS
    return names | ({"operator"} if "operator" in outline else set())


def read_names(path: str) -> Names:
    text = Path(path).read_text(encoding="utf-8")
    code = NOT_CODE.sub(" ", text)
    private = {name for block in UNNAMED.findall(text) for name in declared_in(NOT_CODE.sub(" ", block))}
    private |= set(re.findall(r"^(?:using(?! namespace)|namespace(?= \w+ =)) (?:\w+::)*(\w+)", code, re.M))
    mentioned = set(re.findall(r"(?<![.\w])(?<!->)(?<!std::)[A-Za-z_]\w*", re.sub(r"#include.*", "", code)))
    return Names(private, mentioned, frozenset(re.findall(r"^using namespace ([\w:]+)", code, re.M)))


def main() -> None:
    batches: list[Names] = []
    numbers = []
    for names in map(read_names, sys.argv[1:]):
        number = next((i for i, batch in enumerate(batches) if batch.suits(names)), len(batches))
        if number == len(batches):
            batches.append(names)
        else:
            batches[number].add(names)
        numbers.append(number)
    print(*numbers, sep=";")


if __name__ == "__main__":
    main()
