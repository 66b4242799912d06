"""Drives the Inspect tab in the real window. Usage: window_inspector_test.py PROGRAM [unittest arguments]"""

import json

from window_driver import WindowCase, main

CRATE, LID = 1, 2


def traced(state):
    return [world["traced"] for world in state["worlds"]]


class InspectorTest(WindowCase):
    """A crate with a hinged lid slides to a stop."""

    def first_scene(self):
        floor = {"name": "floor", "static": True, "shape": {"type": "plane"}}
        crate = {"name": "crate", "mass": 8, "position": [0, 0, 0.4], "shape": {"type": "box", "size": [1, 1, 0.8]}}
        lid = {"name": "lid", "mass": 1, "position": [0, 0, 0.85], "shape": {"type": "box", "size": [1, 1, 0.1]}}
        hinge = {"type": "hinge", "bodies": ["crate", "lid"], "anchor": [0, 0.5, 0.8], "axis": [1, 0, 0]}
        bodies = [floor, crate | {"velocity": [3, 0, 0]}, lid | {"velocity": [3, 0, 0]}]
        camera = {"eye": [1, -4, 1.5], "target": [1, 0, 0.4]}
        scene = {"version": 1, "camera": camera, "bodies": bodies, "joints": [hinge | {"limits": [-1, 0]}]}
        path = self.folder / "crate.json"
        path.write_text(json.dumps(scene))
        return [path]

    def test_goes_between_a_body_its_contacts_and_its_joint_and_into_their_past(self):
        self.until("the crate has stopped", lambda s: s["time"] > 1)
        end = self.press("space", "it pauses", lambda s: s["at_rest"])
        self.click(end["worlds"][0]["bodies"]["crate"]["pixel"])
        self.until("the crate's past is traced", lambda s: s["selection"] == CRATE and traced(s)[0] > 30)

        self.click(self.place("contact 0"))
        first = self.until("a contact is selected", lambda s: isinstance(s["selection"], list))["selection"]
        self.assertEqual(first[:2], [0, CRATE])
        self.click(self.place("next point"))
        self.until("another point is", lambda s: s["selection"][:2] == first[:2] and s["selection"] != first)
        self.click(self.place("previous point"))
        self.until("the first is again", lambda s: s["selection"] == first and s["at_rest"])

        self.click(self.place("history", 0.3))
        self.until("the plot goes back", lambda s: s["at_rest"] and s["steps"] < end["steps"])
        self.press("b", "it forks", lambda s: s["fork"])
        self.click(self.place("tab Inspect"))
        self.until("both branches are judged", lambda s: {"verdict A", "verdict B"} <= s["anchors"].keys())

        self.click(self.place("body b"))
        self.until("the crate is selected", lambda s: s["selection"] == CRATE and "joint 0" in s["anchors"])
        self.click(self.place("joint 0"))
        self.click(self.place("body b"))
        self.until("the lid is selected", lambda s: s["selection"] == LID and "deselect" in s["anchors"])
        self.click(self.place("deselect"))
        self.until("the run's solve shows", lambda s: s["selection"] is None and "convergence" in s["anchors"])


if __name__ == "__main__":
    main()
