"""Checks which folder may include which, and that windows and graphics stay out of the physics."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GRAPHICS = r"epoxy/|GL/|EGL/|glm/"
WINDOW = r"GLFW/|imgui|implot|X11/"
CUDA = r"cuda|thrust/|cub/"
PEERS = r"Jolt/|bt[A-Z]|bullet/"
ENGINE_LIBRARIES = r"Eigen/|fmt/|nlohmann/|oneapi/"

# For each folder: the other folders that it may include, and the libraries that it may not.
RULES = {
    "engine": (set(), f"{GRAPHICS}|{WINDOW}|{CUDA}|{PEERS}"),
    "gpu": ({"engine"}, f"{GRAPHICS}|{WINDOW}|{PEERS}"),
    "render": ({"engine"}, f"{WINDOW}|{CUDA}|{PEERS}"),
    "app": ({"engine", "gpu", "render"}, PEERS),
    "include": (set(), f"{GRAPHICS}|{WINDOW}|{CUDA}|{ENGINE_LIBRARIES}"),
    "examples": (set(), f"{GRAPHICS}|{WINDOW}|{CUDA}|{ENGINE_LIBRARIES}"),
    "bench/judge": ({"bench"}, f"{GRAPHICS}|{WINDOW}|{PEERS}"),
}


def forbidden_includes(folder, source):
    may_use, barred = RULES[folder]
    closed = {"engine", "gpu", "render", "app", "bench", "tests"} - may_use - {folder}
    paths = re.findall(r'^\s*#\s*include\s*[<"]([^>"]+)', source, re.MULTILINE)
    return [path for path in paths if ".." in path or path.split("/")[0] in closed or re.match(barred, path)]


class IncludeRules(unittest.TestCase):
    def test_the_sources_keep_them(self):
        for folder in RULES:
            files = [file for file in (ROOT / folder).rglob("*") if file.suffix in (".h", ".cpp", ".cu", ".cuh")]
            self.assertTrue(files, folder)
            for file in files:
                with self.subTest(file=str(file.relative_to(ROOT))):
                    self.assertEqual(forbidden_includes(folder, file.read_text()), [])

    def test_breaches_are_found(self):
        for folder, path in (
            ("engine", "render/camera.h"),
            ("engine", "../gpu/cuda.h"),
            ("engine", "GLFW/glfw3.h"),
            ("engine", "btBulletDynamicsCommon.h"),
            ("render", "imgui.h"),
            ("include", "engine/math/vector.h"),
            ("include", "Eigen/Core"),
            ("gpu", "app/viewer/viewer.h"),
            ("bench/judge", "engine/math/vector.h"),
        ):
            self.assertEqual(forbidden_includes(folder, f'#include <vector>\n# include "{path}"'), [path])


if __name__ == "__main__":
    unittest.main()
