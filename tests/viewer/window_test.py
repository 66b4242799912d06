"""Drives the real window. Usage: window_test.py PROGRAM [unittest arguments]"""

import json
import os

from window_driver import WindowCase, main

GRAVITY = 9.81


def scene(extra=None, **crate):
    box = {"type": "box", "size": [1, 1, 1]}
    floor = {"name": "floor", "static": True, "shape": {"type": "plane"}}
    bodies = [floor, {"name": "crate", "mass": 2, "position": [0, 0, 0.5], "shape": box, **crate}]
    return json.dumps({"version": 1, "bodies": bodies, **(extra or {})})


def solvers(state):
    return [world["solver"] for world in state["worlds"]]


def crates(state):
    return [world["bodies"]["crate"] for world in state["worlds"]]


def joint(state):
    return state["worlds"][0]["joints"][state["joint"]]


class WindowTest(WindowCase):
    def first_scene(self):
        self.scene = self.folder / "crate.json"
        self.scene.write_text(scene())
        return [self.scene]

    def rewrite(self, text):
        """The viewer reloads the file by itself, and must never see half of it."""
        draft = self.folder / ".draft"
        draft.write_text(text)
        draft.replace(self.scene)

    def load(self, text):
        self.rewrite(text)
        return self.until("it loads", lambda s: s["run"] == 2)

    def test_switches_solver_moves_a_slider_pauses_and_picks_a_contact(self):
        self.click(self.place("baseline"))
        self.until("the baseline runs", lambda s: solvers(s) == ["baseline"])

        self.drag(self.place("baseline_sweeps", 0.3), self.place("baseline_sweeps", 0.7))
        state = self.until("it sweeps more", lambda s: 100 < s["params"]["baseline_sweeps"] == s["worlds"][0]["sweeps"])

        self.until("the crate has settled", lambda s: s["steps"] > state["steps"] + 30)
        steps = self.press("space", "it pauses", lambda s: s["paused"])["steps"]
        state = self.press("c", "contacts show", lambda s: s["overlays"][0] and s["worlds"][0]["contacts"])
        contacts = state["worlds"][0]["contacts"]
        self.assertAlmostEqual(sum(abs(contact["force"][2]) for contact in contacts), 2 * GRAVITY, places=1)
        self.assertEqual(len(contacts), 4)
        for contact in contacts:
            self.click(contact["pixel"])
            state = self.until("the contact is selected", lambda s, key=contact["key"]: s["selection"] == key)
        self.assertEqual(state["steps"], steps)

        self.click(crates(state)[0]["pixel"])
        self.until("the crate is selected", lambda s: s["selection"] == 1)
        self.press("Escape", "nothing is selected", lambda s: s["selection"] is None)

    def test_values_can_be_typed_and_reset(self):
        initial = self.until("it runs", bool)["params"]["baseline_sweeps"]
        self.click(self.place("baseline_sweeps"), button=3)
        self.type_in("37")
        self.until("the value is taken", lambda s: s["params"]["baseline_sweeps"] == 37)
        self.click(self.place("reset baseline_sweeps"))
        self.until("it is reset", lambda s: s["params"]["baseline_sweeps"] == initial)

        middle = self.place("time_scale")
        for end, scale in ((-0.1, 0.01), (1.1, 4)):
            self.drag(middle, self.place("time_scale", end))
            self.until("the time scale is at its end", lambda s, scale=scale: s["time_scale"] == scale)

        self.click(self.place("tab World"))
        self.click(self.place("gravity z", 0.6))
        self.until("the crate falls upwards", lambda s: crates(s)[0]["position"][2] > 2)

    def test_keys(self):
        self.press("s", "the baseline runs", lambda s: solvers(s) == ["baseline"])
        self.press("v", "both run", lambda s: solvers(s) == ["baseline", "optimizer"])
        steps = self.press("space", "it pauses", lambda s: s["paused"])["steps"]
        self.press("period", "it steps once", lambda s: s["steps"] == steps + 1)
        self.press("r", "it restarts", lambda s: s["steps"] == 0 and s["run"] == 2)
        first = self.press("bracketright", "a scene loads", lambda s: s["run"] == 3)["scene"]
        self.press("bracketright", "the next one loads", lambda s: s["scene"] != first)
        self.press("bracketleft", "the first is back", lambda s: s["scene"] == first)
        self.press("a", "forces show", lambda s: s["overlays"] == [False, True, False])
        self.press("k", "clusters show", lambda s: s["overlays"] == [False, True, True])
        self.press("Tab", "the view fills the window", lambda s: s["worlds"][0]["width"] > 630)
        self.press("Tab", "the panels are back", lambda s: "pause" in s["anchors"])
        self.press("F1", "help shows", lambda s: s["help"])
        self.press("Escape", "help closes", lambda s: not s["help"])
        self.press("space", "it runs again", lambda s: s["steps"] > 0)

    def test_the_mouse_moves_the_camera(self):
        state = self.until("it runs", bool)
        start, (x, y) = state["camera"], crates(state)[0]["pixel"]
        self.drag((x, y), (x + 100, y))
        turned = self.until("it orbits", lambda s: s["camera"]["yaw"] < start["yaw"] - 0.5)
        self.assertEqual(turned["camera"]["target"], start["target"])
        self.assertIsNone(turned["selection"])

        self.drag((x, y), (x + 150, y), button=3)
        self.until("it pans", lambda s: abs(crates(s)[0]["pixel"][0] - x - 150) < 10)
        self.xdo("click", 4)
        self.until("it zooms in", lambda s: s["camera"]["distance"] < 0.9 * start["distance"])
        self.press("f", "it frames the crate", lambda s: abs(crates(s)[0]["pixel"][0] - x) < 5)

    def test_grabs_and_throws_reach_both_solvers(self):
        self.click(self.place("split"))
        x, y = crates(self.until("both run", lambda s: len(s["worlds"]) == 2))[1]["pixel"]
        self.move((x, y))
        self.xdo("keydown", "ctrl", "mousedown", 1)
        self.move((x, y - 120))
        self.until("both crates rise", lambda s: all(crate["position"][2] > 1.2 for crate in crates(s)))
        self.xdo("mouseup", 1, "keyup", "ctrl")
        self.until("both fall", lambda s: all(crate["position"][2] < 0.8 for crate in crates(s)))

        self.press("r", "it restarts", lambda s: s["run"] == 2)
        self.move((x, y))
        self.xdo("keydown", "shift", "click", 1, "keyup", "shift")
        self.until("both have a ball", lambda s: all("thrown ball 1" in world["bodies"] for world in s["worlds"]))
        self.until("both crates are struck", lambda s: all(crate["position"][1] > 0.2 for crate in crates(s)))

    def test_a_bad_scene_is_reported_and_the_running_one_carries_on(self):
        self.rewrite(scene(mass=-1))
        state = self.until("it objects", lambda s: "mass" in s["notice"] and self.scene.name in s["notice"])
        self.click(self.place("close notice"))
        self.until("it carries on", lambda s: s["steps"] > state["steps"] and "close notice" not in s["anchors"])

        self.drop(self.folder / "absent scene.json")
        state = self.until("it objects", lambda s: "absent scene.json" in s["notice"])
        self.assertEqual((state["run"], state["paused"], solvers(state)), (1, False, ["optimizer"]))
        self.click(self.place("scene pyramid"))
        self.until("a good scene loads", lambda s: s["scene"] == "pyramid" and not s["notice"])

    def test_the_file_dialog_by_keyboard(self):
        (self.folder / "more scenes").mkdir()
        for name in ("b10.json", "b2.JSON", "notes.txt"):
            (self.folder / "more scenes" / name).write_text(scene())
        self.press(
            "ctrl+o", "it opens at the scene's folder", lambda s: s["dialog"] == str(self.folder) and s["typing"]
        )
        self.xdo("type", "more s")
        state = self.press("Tab", "it completes the name", lambda s: "file b2.JSON" in s["anchors"])
        self.assertNotIn("file notes.txt", state["anchors"])
        self.assertEqual((state["run"], state["paused"], solvers(state)), (1, False, ["optimizer"]))
        self.press("BackSpace", "it goes up", lambda s: s["dialog"] == str(self.folder))
        self.press("Return", "it goes back in", lambda s: "file b2.JSON" in s["anchors"])
        self.xdo("key", "Down", "Down", "Return")
        self.until("the second file opens", lambda s: s["scene"].endswith("b10.json") and not s["dialog"])

        self.press("ctrl+o", "it opens", lambda s: s["dialog"] and s["typing"])
        self.xdo("type", f"{self.folder}/absent/x")
        self.press("Return", "it stays open", lambda s: s["dialog"] == str(self.folder / "absent"))
        self.press("Escape", "it closes", lambda s: not s["dialog"] and not s["typing"])
        self.press("ctrl+o", "it opens", lambda s: s["dialog"] and s["typing"])
        self.type_in(f' "{self.scene}" ')
        self.until("a pasted path opens", lambda s: s["scene"] == str(self.scene) and s["run"] == 3)

    def test_the_file_dialog_by_mouse_and_a_drop(self):
        (self.folder / "inner").mkdir()
        (self.folder / "inner" / "crate é.txt").write_text(scene())
        self.click(self.place("open"))
        self.click(self.place("file inner"))
        self.click(self.place("open chosen"))
        self.until("it is in the folder", lambda s: s["dialog"] == str(self.folder / "inner"))
        self.click(self.place("all files", 0.1))
        self.place("file crate é.txt")
        self.xdo("type", "ate x")
        self.until("typing still narrows the list", lambda s: "file crate é.txt" not in s["anchors"])
        self.xdo("key", "BackSpace")
        self.click(self.place("file crate é.txt"))
        self.click(self.place("open chosen"))
        self.until("the file opens", lambda s: s["scene"].endswith("é.txt") and not s["dialog"])

        self.drop(self.folder)
        self.until("a folder shows in the dialog", lambda s: s["dialog"] == str(self.folder))
        self.drop(self.scene)
        self.until("a file opens", lambda s: s["scene"] == str(self.scene) and not s["dialog"])

    def test_a_slow_load_is_shown_and_the_window_still_answers(self):
        pipe = self.folder / "slow.json"
        os.mkfifo(pipe)
        self.drop(pipe)
        self.place("loading")
        self.press("c", "the window answers", lambda s: s["overlays"][0] and s["run"] == 1)
        pipe.write_text(scene())
        self.until("it has loaded", lambda s: s["scene"] == str(pipe) and "loading" not in s["anchors"])

    def test_a_joint_is_picked_and_driven_and_a_bad_limit_is_refused(self):
        hinges = [
            {"type": "hinge", "bodies": ["world", "crate"], "anchor": [0, 0, z], "axis": [0, 0, 1]} for z in (2, 1.5)
        ]
        state = self.load(scene({"joints": hinges}, position=[0, 0, 1]))
        self.click(state["worlds"][0]["joints"][1]["pixel"])
        self.until("the joint is chosen", lambda s: s["joint"] == 1)
        self.click(self.place("previous joint"))
        self.until("the other is chosen", lambda s: s["joint"] == 0)

        self.click(self.place("motor Velocity"))
        self.type_value("target", -1.5)
        self.until("the motor turns it", lambda s: abs(joint(s)["speed"] + 1.5) < 0.01)
        self.type_value("upper limit", 0.5)
        self.type_value("lower limit", 0.75)
        state = self.until("it objects", lambda s: "lower limit" in s["notice"])
        self.assertEqual(joint(state)["limits"], [None, 0.5])

        self.drag(self.place("target", 0.4), self.place("target", 0.7))
        self.until("it rests on its limit", lambda s: abs(joint(s)["position"] - 0.5) < 0.001 and not s["notice"])
        self.drag(self.place("upper limit"), self.place("upper limit", 1.1))
        self.until("it has no limit", lambda s: joint(s)["position"] > 4)

    def test_rolling_is_found_by_search_and_opens_at_its_controls(self):
        self.click(self.place("search"))
        self.type_in("rolling")
        start = joint(self.until("it loads", lambda s: s["scene"] == "rolling"))
        self.drag(self.place("radius a"), self.place("radius a", 0.9))
        self.until("the sphere grows", lambda s: joint(s)["radii"][0] > start["radii"][0] + 0.1)
        self.until("they touch again", lambda s: abs(joint(s)["apart"] - sum(joint(s)["radii"])) < 0.001)
        self.click(self.place("centre b z", 0.7))
        self.until("the centre moves", lambda s: joint(s)["anchor_b"] != start["anchor_b"])
        self.click(self.place("Rolling", 0.1))
        state = self.until("they slide", lambda s: not joint(s)["rolling"])
        self.assertIn("changed a joint", state["doubt"])
        self.click(self.place("reset radius a"))
        self.until("it is reset", lambda s: joint(s)["radii"] == start["radii"])

    def test_a_pitfall_opens_at_its_checks(self):
        self.click(self.place("category Showcase"))
        self.until("it folds", lambda s: "scene pyramid" not in s["anchors"])
        self.click(self.place("category Known pitfalls"))
        self.click(self.place("scene diagonal_slide"))
        self.until("it passes", lambda s: s["worlds"][0]["passed"] == 3 and not s["doubt"])
        self.press("v", "the baseline has yet to be judged", lambda s: "took over" in s["doubt"])
        self.click(self.place("run again"))
        self.until("only the baseline fails", lambda s: [w["failed"] > 0 for w in s["worlds"]] == [True, False])

    def test_a_mesh_is_picked_and_a_rock_is_thrown(self):
        corners = [[-2, -2, 1], [2, -2, 1], [2, 2, 1], [-2, 2, 1], [0, 0, 0]]
        bowl = {"type": "mesh", "vertices": corners, "triangles": [[i, (i + 1) % 4, 4] for i in range(4)]}
        self.load(json.dumps({"version": 1, "bodies": [{"name": "bowl", "static": True, "shape": bowl}]}))
        x, y = self.press("f", "it is framed", lambda s: s["camera"]["distance"] > 6)["worlds"][0]["bodies"]["bowl"][
            "pixel"
        ]
        self.click((x, y - 10))
        self.until("the bowl is selected", lambda s: s["selection"] == 0)
        self.xdo("type", "--delay", 100, "tttt")
        self.xdo("keydown", "shift", "click", 1, "keyup", "shift")
        self.until("a rock flies", lambda s: "thrown rock 1" in s["worlds"][0]["bodies"])

    def test_a_blow_up_pauses_and_names_the_body(self):
        self.rewrite(scene(velocity=[0, 0, 9e8]))
        state = self.until("it pauses", lambda s: s["run"] == 2 and s["paused"])
        self.assertIn('"crate"', state["notice"])
        self.assertEqual(state["selection"], 1)


if __name__ == "__main__":
    main()
