"""Holds assets/scene.schema.json to the reader, with a scene that has every key."""

import copy
import json
import os
import re
import shutil
import subprocess
import sys
import unittest

from command_line_test import BALL, JOSTLE, ROOT, ProgramTest

try:
    from jsonschema import Draft7Validator
except ImportError:
    print("Skipped: this test needs a python3 with the jsonschema package.")
    sys.exit(77)

SCHEMA = json.loads((ROOT / "assets/scene.schema.json").read_text())
VALIDATOR = Draft7Validator(SCHEMA)
RELEASED = ROOT / "tests/formats/1"


def load(path):
    return json.loads(re.sub(r"(?m)^//.*", "", path.read_text()))


def holds(schema, value):
    return Draft7Validator({"definitions": SCHEMA["definitions"], "allOf": [schema]}).is_valid(value)


def rules_for(schema, value):
    """The schema, and each of its parts that applies to this very value."""
    if schema is True:
        return
    yield schema
    parts = schema.get("allOf", []) + [part for part in schema.get("anyOf", []) if holds(part, value)][:1]
    if "$ref" in schema:
        parts.append(SCHEMA["definitions"][schema["$ref"].split("/")[-1]])
    if "if" in schema:
        parts.append(schema.get("then" if holds(schema["if"], value) else "else", True))
    for part in parts:
        yield from rules_for(part, value)


def walk(schemas, value, path=()):
    """Each value of a scene, with its path and its rules."""
    rules = [rule for schema in schemas for rule in rules_for(schema, value)]
    yield path, value, rules
    if isinstance(value, dict):
        for key, member in value.items():
            found = [rule.get("properties", {}).get(key, rule.get("additionalProperties")) for rule in rules]
            yield from walk(list(filter(None, found)), member, (*path, key))
    if isinstance(value, list):
        for place, item in enumerate(value):
            yield from walk([rule["items"] for rule in rules if "items" in rule], item, (*path, place))


def objects_in(schema):
    if isinstance(schema, dict) and schema.get("additionalProperties") is False:
        yield schema
    if isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from objects_in(part)


def allowed_keys(rules):
    """None for an object whose keys are the user's names."""
    lists = [set(rule["properties"]) for rule in rules if rule.get("additionalProperties") is False]
    lists += [set(rule["propertyNames"]["enum"]) for rule in rules if "propertyNames" in rule]
    return set.intersection(*lists) if lists else None


EVERYTHING = load(RELEASED / "scene.json")
PLACES = list(walk([SCHEMA], EVERYTHING))


class Schema(ProgramTest):
    def read_with(self, path, value):
        """What the reader says of the scene with this one value changed."""
        if not (self.folder / "model.json").exists():
            shutil.copytree(RELEASED, self.folder, dirs_exist_ok=True)
        scene = parent = copy.deepcopy(EVERYTHING)
        for step in path[:-1]:
            parent = parent[step]
        parent[path[-1]] = value
        if path[0] not in ("robots", "arms", "expect"):  # Robots take most of the time.
            scene |= {"robots": [], "arms": [], "expect": []}
        self.write_scene(**scene)
        return subprocess.run([JOSTLE, "info", "s.json"], cwd=self.folder, capture_output=True, text=True).stderr

    def test_it_is_a_schema_and_the_program_prints_it(self):
        Draft7Validator.check_schema(SCHEMA)
        self.assertEqual(self.result("schema"), SCHEMA)

    def test_the_built_in_scenes_the_examples_and_the_cases_are_valid(self):
        subprocess.run([os.environ["WRITE_BUILTIN_SCENES"]], cwd=self.folder, check=True)
        self.assertGreater(len(list(self.folder.iterdir())), 50)
        subprocess.run([sys.executable, "-B", ROOT / "tests/cases/kindred", self.folder / "cases"], check=True)
        for path in (RELEASED / "scene.json", *ROOT.glob("assets/*/*.json"), *self.folder.rglob("*.json")):
            # The validator is slow, and the middle of a long list is more of the same.
            scene = {k: v[:15] + v[15:][-15:] if isinstance(v, list) else v for k, v in load(path).items()}
            with self.subTest(path.name):
                self.assertEqual([f"{list(error.path)}: {error.message}" for error in VALIDATOR.iter_errors(scene)], [])

    def test_each_object_has_the_keys_that_the_reader_knows(self):
        seen = set()
        for path, _, rules in PLACES:
            keys, kind = allowed_keys(rules), tuple(map(id, rules))
            if keys is None or kind in seen:
                continue
            seen.add(kind)
            with self.subTest(path):
                known = re.search(r"nearest first: (.*)\.", self.read_with((*path, "qqqq"), 1))
                self.assertEqual(keys, set(known[1].split(", ")))
        reached = {rule for kind in seen for rule in kind}
        self.assertEqual([list(each["properties"]) for each in objects_in(SCHEMA) if id(each) not in reached], [])

    def test_each_choice_has_the_words_that_the_reader_knows(self):
        choices = {id(rule): (path, rule["enum"]) for path, _, rules in PLACES for rule in rules if "enum" in rule}
        for path, words in choices.values():
            with self.subTest(path):
                listed = re.search(
                    r"(?:choices are:|must be one of|must be) (.*?)(?:, not |\.$)", self.read_with(path, "qqqq")
                )
                self.assertEqual({word for word in words if isinstance(word, str)}, set(re.split(", | or ", listed[1])))

    def test_each_number_has_the_range_that_the_reader_takes(self):
        ranges = {id(rule): (path, rule) for path, _, rules in PLACES for rule in rules if "maximum" in rule}
        self.assertGreater(len(ranges), 70)
        for path, rule in ranges.values():
            with self.subTest(path):
                said = self.read_with(path, 2 * rule["maximum"] + 1)
                low, high = map(float, re.search(r"(?:between|from) (\S+) (?:and|to) ([-+.e\d]+)", said).groups())
                if path[-1] == "mass" and path[0] == "bodies":
                    low = 0  # As a static body's may be.
                if path[-1] == "target":
                    low, high = 1e9 * low, 1e9 * high  # As an effort's may be.
                self.assertEqual(rule["minimum"], low)
                self.assertAlmostEqual(rule["maximum"] / high, 1, places=5)

    def test_the_defaults_of_parameters_are_those_of_the_help(self):
        rules = SCHEMA["definitions"]["params"]["properties"] | SCHEMA["definitions"]["crowd"]["properties"]
        defaults = re.findall(r"(?m)^  (\w+)=(\S+)  \(", self.jostle("--help").stdout)
        self.assertGreater(len(defaults), 30)
        for key, text in defaults:
            default = rules[key]["default"]
            if isinstance(default, bool):
                default = "on" if default else "off"
            self.assertEqual(default, text if isinstance(default, str) else float(text), key)

    def test_what_the_reader_refuses_is_not_valid(self):
        hinge = {"type": "hinge", "bodies": ["world", "ball"], "anchor": [0, 0, 0]}
        for scene in (
            {},
            {"version": 2, "bodies": []},
            {"bodies": [{"name": "ball"}]},
            {"bodies": [BALL | {"name": "world"}]},
            {"bodies": [BALL | {"density": 1}]},
            {"bodies": [BALL | {"position": [0, 0]}]},
            {"bodies": [BALL | {"color": "red"}]},
            {"bodies": [BALL | {"shape": {"type": "box", "radius": 1}}]},
            {"bodies": [BALL], "joints": [hinge]},
            {"bodies": [BALL], "joints": [hinge | {"axis": [1, 0, 0], "motor": {"type": "velocity"}}]},
            {"bodies": [BALL], "expect": [{"body": "ball", "field": "z", "at": "end"}]},
            {"bodies": [], "params": {"substeps": 1.5}},
        ):
            self.write_scene(**scene)
            self.refused("info s.json", "s.json:1:")
            self.assertFalse(VALIDATOR.is_valid(scene), scene)


if __name__ == "__main__":
    unittest.main()
