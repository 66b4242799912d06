"""Edits a scene in the real window. Usage: window_edit_test.py PROGRAM [unittest arguments]"""

import json
import math

from window_driver import WindowCase, main

SCENE = """{
  "owner": "the workshop",
  "camera": {"eye": [0, -3, 1.5], "target": [0, 0, 0.2]},
  "materials": {"wood": {"friction": 0.5}},
  "bodies": [
    {"name": "floor", "static": true, "shape": {"type": "plane"}},
    {"name": "crate", "mass": 2, "material": "wood", "position": [-0.6, 0, 0.2],
     "shape": {"type": "box", "size": [0.4, 0.4, 0.4]}},
    {"name": "wedge", "static": true, "position": [1, 1, 0], "shape": {"type": "hull", "file": "wedge.obj"}}
  ]
}
"""
WEDGE = "v 0 0 0\nv 0.3 0 0\nv 0 0.3 0\nv 0 0 0.3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def bodies(state):
    return state["worlds"][0]["bodies"]


def selected(state):
    return state["worlds"][0]["selected"] or {"name": None}


class EditTest(WindowCase):
    def first_scene(self):
        self.scene = self.folder / "scene.json"
        self.scene.write_text(SCENE)
        (self.folder / "wedge.obj").write_text(WEDGE)
        return [str(self.scene)]

    def select_crate(self):
        self.xdo("key", "e")
        self.place("edit Add")
        x, y = bodies(self.until("it runs", bool))["crate"]["pixel"]
        self.click((x, y - 12))
        return self.until("the crate is selected", lambda s: selected(s)["name"] == "crate")

    def test_edits_are_undone_redone_and_saved(self):
        self.select_crate()
        self.type_value("edit mass", 5)
        self.until("it is heavier", lambda s: selected(s)["mass"] == 5)
        self.click(self.place("edit material"))
        self.click(self.place("material A copy for this body alone"))
        self.until("it has its own material", lambda s: selected(s)["material"] == "crate")

        state = self.press("ctrl+d", "the copy is selected", lambda s: selected(s)["name"] == "crate2")
        self.assertAlmostEqual(selected(state)["position"][2], 0.6, delta=0.01)
        self.press("Delete", "the copy is gone", lambda s: "crate2" not in bodies(s) and s["selection"] is None)
        self.press("ctrl+z", "it is back", lambda s: "crate2" in bodies(s))
        self.press("ctrl+y", "it is gone again", lambda s: "crate2" not in bodies(s))

        self.click(self.place("shape Ball"))
        self.type_value("width", 0.2)
        self.click(self.place("edit Add"))
        state = self.until("a ball is selected", lambda s: selected(s)["name"] == "ball")
        self.assertAlmostEqual(selected(state)["position"][2], 0.1, delta=1e-3)
        self.type_value("position y", -0.5)
        run = self.until("it has moved", lambda s: abs(selected(s)["position"][1] + 0.5) < 1e-6 and s["unsaved"])["run"]

        self.click(self.place("edit Save"))
        steps = self.until("it is saved", lambda s: not s["unsaved"])["steps"]
        saved = json.loads(self.scene.read_text())
        self.assertEqual([body["name"] for body in saved["bodies"]], ["floor", "crate", "wedge", "ball"])
        crate, ball = saved["bodies"][1], saved["bodies"][3]
        self.assertEqual((saved["owner"], crate["mass"], crate["material"]), ("the workshop", 5, "crate"))
        self.assertEqual((ball["shape"]["radius"], ball["position"][1]), (0.1, -0.5))
        self.assertEqual(self.until("its own save does not restart it", lambda s: s["steps"] > steps + 60)["run"], run)

    def test_a_drag_of_a_handle_is_one_edit(self):
        start = selected(self.select_crate())
        self.place("edit snap")
        x, y = start["pixel"]
        self.move((x + 80, y))
        self.xdo("mousedown", 1)
        self.until("time stands still", lambda s: s["paused"])
        for pixels in (110, 140):
            before = selected(self.until("it is held", bool))["position"][0]
            self.move((x + pixels, y + 15))
            self.until("it follows", lambda s, before=before: selected(s)["position"][0] > before + 0.05)
        self.xdo("mouseup", 1)
        state = self.until("time goes on", lambda s: not s["paused"])
        self.assertLess(math.dist(selected(state)["position"][1:], start["position"][1:]), 1e-4)
        self.assertEqual(state["undo"], "Undo move crate")
        state = self.press("ctrl+z", "it is undone", lambda s: s["undo"] == "" and not s["unsaved"])
        self.assertLess(math.dist(selected(state)["position"], start["position"]), 1e-4)

        # The front of the ring about z, which the camera looks down on.
        self.press("space", "it pauses", lambda s: s["paused"])
        self.click(self.place("edit snap"))
        self.drag((x + 15, y + 22), (x + 45, y + 22))
        turn = selected(self.until("it turns", lambda s: selected(s)["turn"][2] > 0.1))["turn"]
        self.assertLess(math.dist(turn, (0, 0, math.pi / 6)), 1e-4)

    def test_a_changed_file_is_read_again_unless_it_is_broken_or_edits_would_be_lost(self):
        self.press("space", "it pauses", lambda s: s["at_rest"])
        draft = self.folder / "draft"
        draft.write_text(SCENE.replace('"mass": 2', '"mass": 3'))
        draft.replace(self.scene)
        run = self.until("it is read again", lambda s: bodies(s)["crate"]["mass"] == 3)["run"]
        (self.folder / "wedge.obj").write_text(WEDGE.replace("0.3", "0.4"))
        self.until("so it is for its mesh", lambda s: s["run"] == run + 1)

        self.scene.write_text(SCENE.replace('"mass": 2', '"mass": -1'))
        state = self.until("the error shows", lambda s: "scene.json:7" in s["notice"])
        self.assertEqual((state["run"], bodies(state)["crate"]["mass"]), (run + 1, 3))

        self.press("Escape", "it rests", lambda s: s["at_rest"])
        self.select_crate()
        self.type_value("edit mass", 9)
        self.until("it is edited", lambda s: s["unsaved"])
        self.scene.write_text(SCENE)
        reload = self.place("reload")
        self.assertEqual(bodies(self.until("it waits", bool))["crate"]["mass"], 9)
        self.click(reload)
        self.until("the file has its way", lambda s: bodies(s)["crate"]["mass"] == 2 and not s["unsaved"])


if __name__ == "__main__":
    main()
