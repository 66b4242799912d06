"""Unpacks CPack's archive elsewhere, and runs it. Usage: archive_test.py FOLDER_OF_THE_ARCHIVE SUITE"""

import fnmatch
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

SKIPPED = 77
ROOT = Path(__file__).resolve().parents[2]
BUILT = Path(os.environ["JOSTLE"])
HAS_VIEWER = os.environ["JOSTLE_HAS_VIEWER"] == "1"
SYSTEM = re.compile(r"(/usr)?/lib(64)?/")

# Root can mount as it is. Others need a user namespace, or else sudo without a password, as CI machines have.
WAYS_TO_MOUNT = (
    ["unshare", "--mount"],
    ["unshare", "--mount", "--map-root-user"],
    ["sudo", "-n", "unshare", "--mount"],
)
HIDE_AND_RUN = """
while [ "$1" != -- ]; do
    [ ! -d "$1" ] || { mount -t tmpfs none "$1" && [ -z "$(ls -A "$1")" ]; } || exit 99
    shift
done
shift
exec env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin "$@"
"""


def libraries_of(program):
    listing = subprocess.check_output(["ldd", program], text=True, env={"PATH": os.defpath})
    return [Path(os.path.normpath(path)) for path in re.findall(r"(/.*) \(0x", listing)]


def build_folders():
    """The checkout, the build, and each environment that the built program takes a library from."""
    prefixes = {library.parents[1] for library in libraries_of(BUILT) if not SYSTEM.match(str(library))}
    return [ROOT, os.environ["JOSTLE_BUILD"], *prefixes]


def way_to_mount():
    for way in WAYS_TO_MOUNT:
        trial = [*way, "sh", "-c", HIDE_AND_RUN, "sh", ROOT, "--", "true"]
        if shutil.which(way[0]) and subprocess.run(trial, capture_output=True, check=False).returncode == 0:
            return way
    return None


class Unpacked(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name).resolve()
        with tarfile.open(ARCHIVE) as archive:
            archive.extractall(cls.folder, filter="data")
        cls.prefix = (cls.folder / "jostle").rename(cls.folder / "anderswo ü")
        cls.program = cls.prefix / "bin/jostle"


class Contents(Unpacked):
    def test_each_library_is_the_archives_or_the_systems(self):
        libraries = libraries_of(self.program)
        self.assertLessEqual({each.name for each in libraries_of(BUILT)}, {each.name for each in libraries})
        for library in libraries:
            self.assertTrue(library.is_relative_to(self.prefix) or SYSTEM.match(str(library)), library)

    def test_each_library_has_its_notice_and_each_notice_its_licence(self):
        manual = self.prefix / "share/doc/jostle/packaging"
        notices = (manual / "NOTICES.md").read_text()
        names = re.findall(r"`(lib[^`/]+)`", notices)
        for library in self.prefix.glob("lib/**/*.so*"):
            with self.subTest(library.name):
                named = any(fnmatch.fnmatch(library.name, f"{name}.so*") for name in names)
                self.assertTrue(named, "Add it to packaging/NOTICES.md, with its licence.")
        linked = set(re.findall(r"\(licenses/([^)]+)\)", notices))
        self.assertEqual(linked, {path.name for path in (manual / "licenses").iterdir()})
        self.assertIn("MIT License", (manual.parent / "LICENSE").read_text())

    def test_the_schema_is_the_programs(self):
        printed = subprocess.check_output([self.program, "schema"])
        self.assertEqual(printed, (self.prefix / "share/jostle/scene.schema.json").read_bytes())

    @unittest.skipUnless(HAS_VIEWER, "there is no viewer")
    def test_the_desktop_entry_names_what_is_there(self):
        path = self.prefix / "share/applications/jostle.desktop"
        entry = dict(line.split("=", 1) for line in path.read_text().splitlines()[1:])
        self.assertTrue((self.prefix / "bin" / entry["Exec"].split()[0]).exists())
        self.assertEqual(len(list(self.prefix.glob(f"share/icons/hicolor/*/apps/{entry['Icon']}.*"))), 2)
        if shutil.which("desktop-file-validate"):
            self.assertEqual(subprocess.check_output(["desktop-file-validate", path], text=True), "")


class OutOfReach(Unpacked):
    def run_hidden(self, *command):
        line = [*WAY, "sh", "-c", HIDE_AND_RUN, "sh", *build_folders(), "--", *command]
        return subprocess.run(line, cwd=self.folder, capture_output=True, text=True, check=False)

    def result(self, *command):
        done = self.run_hidden(*command)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_the_built_program_does_not_start_there(self):
        if len(build_folders()) == 2:
            self.skipTest("it has only the system's libraries")
        done = self.run_hidden(shutil.copy(BUILT, self.folder / "built"), "--version")
        self.assertIn("error while loading shared libraries", done.stderr)

    def test_it_compares_the_solvers_on_the_arm(self):
        both = self.result(self.program, "compare", "arm")
        self.assertGreater(both["optimizer"]["arms"][0]["cycles"], 0)
        self.assertLess(both["optimizer"]["penetration_um"]["mean"], both["baseline"]["penetration_um"]["mean"])

    @unittest.skipUnless(HAS_VIEWER, "there is no viewer")
    def test_it_takes_the_screenshot_that_the_built_program_takes(self):
        flags = ["arm", "--size", "800x600", "--screenshot"]
        built = subprocess.run([BUILT, *flags, self.folder / "built.png"], capture_output=True, text=True, check=False)
        if "cannot draw off screen" in built.stderr:
            self.skipTest(built.stderr)
        self.result(self.program, *flags, "packed.png")
        picture = (self.folder / "packed.png").read_bytes()
        self.assertEqual(struct.unpack(">II", picture[16:24]), (800, 600))
        self.assertEqual(picture, (self.folder / "built.png").read_bytes())

    def test_it_simulates_on_a_system_that_has_only_the_c_library(self):
        system = [library for library in libraries_of(BUILT) if SYSTEM.match(str(library))]
        if len(build_folders()) == 2:
            self.skipTest("it has only the system's libraries")
        for library in system:
            self.assertRegex(library.name, r"^(ld-linux.*|lib(c|m|dl|rt|pthread))\.so")
            copy = self.folder / library.relative_to("/")
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(library, copy)
        # Without /proc, the loader knows where the program is only by being told.
        loader = next(library for library in system if library.name.startswith("ld-"))
        inside = Path("/") / self.program.relative_to(self.folder)
        run = ["run", "arm", "--seconds", "1"]
        bare = self.result("chroot", self.folder, loader, inside, *run)
        self.assertEqual(bare["state_hash"], json.loads(subprocess.check_output([BUILT, *run]))["state_hash"])


if __name__ == "__main__":
    ARCHIVE = Path(sys.argv.pop(1)) / "jostle.tar.gz"
    if "OutOfReach" in sys.argv and not (WAY := way_to_mount()):
        print("Skipped: to hide the checkout, this test needs root, user namespaces, or sudo without a password.")
        sys.exit(SKIPPED)
    unittest.main(verbosity=2)
