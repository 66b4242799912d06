"""Drives the debugger in the real window. Usage: window_debugger_test.py PROGRAM [unittest arguments]"""

import json
import math

from window_driver import WindowCase, main

GRAVITY, MASS, SPEED, FRICTION = 9.81, 2, 3, 0.3
SLIDE_STEPS = 62  # The crate has stopped by then.


def hashes(state):
    return [world["hash"] for world in state["worlds"]]


def solvers(state):
    return [world["solver"] for world in state["worlds"]]


def slid(state):
    return [world["bodies"]["crate"]["position"][0] for world in state["worlds"]]


def forces(state, branch=0):
    return [contact["force"] for contact in state["worlds"][branch]["contacts"]]


def span(state):
    start, end = state["timeline"]["span"]
    return end - start


class DebuggerTest(WindowCase):
    """A crate slides to a stop, and each test begins paused some time after that."""

    def first_scene(self):
        floor = {"name": "floor", "static": True, "material": "wood", "shape": {"type": "plane"}}
        crate = {"name": "crate", "mass": MASS, "material": "wood", "shape": {"type": "box", "size": [1, 1, 0.5]}}
        crate |= {"position": [0, 0, 0.25], "velocity": [SPEED, 0, 0]}
        camera = {"eye": [1, -4, 2], "target": [1, 0, 0]}
        scene = {"materials": {"wood": {"friction": FRICTION}}, "camera": camera, "bodies": [floor, crate]}
        path = self.folder / "slide.json"
        path.write_text(json.dumps({"version": 1, **scene}))
        return [path]

    def setUp(self):
        super().setUp()
        self.until("the crate has stopped", lambda s: s["steps"] > SLIDE_STEPS)
        self.end = self.press("space", "it pauses", lambda s: s["at_rest"])

    def at_frame(self, step):
        return self.until(f"it rests at frame {step}", lambda s: s["steps"] == step and s["at_rest"])

    def key_to_frame(self, key, step):
        self.xdo("key", key)
        return self.at_frame(step)

    def type_frame(self, step):
        self.click(self.place("clock"))
        self.type_in(str(step))
        return self.at_frame(step)

    def place_of_time(self, control, time):
        """Returns the place, and how much time two pixels are there."""
        state = self.until(f"{control} shows", lambda s: control in s["anchors"])
        share = (time - state["timeline"]["span"][0]) / span(state)
        return self.place(control, share), 2 * span(state) / state["anchors"][control][2]

    def near_time(self, time, blur):
        return self.until(f"it rests at {time} s", lambda s: s["at_rest"] and abs(s["time"] - time) < blur + 1 / 120)

    def test_pause_scrub_pick_a_contact_fork_save_and_reopen(self):
        last = self.end["steps"]
        place, blur = self.place_of_time("timeline", 0.3)
        self.drag(self.place("timeline", 0.9), place)
        state = self.near_time(0.3, blur)
        step, time = state["steps"], state["time"]
        # To the distance of one step, which is the integrator's error.
        self.assertAlmostEqual(slid(state)[0], SPEED * time - FRICTION * GRAVITY * time**2 / 2, delta=SPEED / 60)
        self.assertNotEqual(hashes(self.key_to_frame("comma", step - 1)), hashes(state))
        self.assertEqual(hashes(self.key_to_frame("period", step)), hashes(state))

        # The crate is at rest in the latest frame, so only this frame's own forces are at the friction limit.
        state = self.press("c", "contacts show", lambda s: s["at_rest"] and len(forces(s)) == 4)
        self.assertAlmostEqual(sum(math.hypot(x, y) for x, y, _ in forces(state)), FRICTION * MASS * GRAVITY, places=1)
        contact = max(state["worlds"][0]["contacts"], key=lambda contact: contact["pixel"][1])
        self.click(contact["pixel"])
        self.until("its history is traced", lambda s: s["selection"] == contact["key"] and s["worlds"][0]["traced"] > 1)

        self.press("b", "it forks", lambda s: s["fork"] and s["fork"]["step"] == step and s["fork"]["reach"] == "B")
        self.click(self.place("tab World"))
        self.type_value("friction wood", FRICTION / 2)
        self.until("the friction differs", lambda s: len(s["fork"]["differences"]) == 1)
        forked = self.key_to_frame("End", last)
        self.assertEqual(hashes(forked)[0], hashes(self.end)[0])
        self.assertGreater(slid(forked)[1], slid(forked)[0] + 0.2)
        self.assertEqual(forked["fork"]["first"]["step"], step + 1)
        self.click(self.place("tab Fork"))
        self.click(self.place("1 mm apart"))
        parted = self.at_frame(forked["fork"]["visible"]["step"])
        self.assertEqual(parted["selection"], 1)

        path = self.folder / "slippery.jrec"
        self.save("Recording", path)
        self.press("ctrl+o", "the dialog opens", lambda s: s["dialog"])
        self.type_in(str(path))
        self.until("it plays", lambda s: s["scene"] == str(path) and s["timeline"]["playback"])
        self.assertEqual(hashes(self.key_to_frame("End", last)), hashes(forked)[1:])
        state = self.type_frame(parted["steps"])
        for played, simulated in zip(forces(state), forces(parted, 1), strict=True):
            self.assertLess(math.dist(played, simulated), 1e-4)  # A recording's forces are in single precision.
        self.assertEqual([change["step"] for change in state["worlds"][0]["changes"]], [step])

        self.click(self.place("take over"))
        self.until("it simulates", lambda s: not s["timeline"]["playback"] and s["at_rest"])
        self.assertEqual(hashes(self.key_to_frame("End", last)), hashes(forked)[1:])

    def save(self, kind, path):
        self.click(self.place("save"))
        self.click(self.place(f"save {kind}"))
        self.until("the dialog takes keys", lambda s: s["typing"])
        self.xdo("key", "ctrl+a")
        self.type_in(str(path))
        self.until("it is saved", lambda s: path.exists() and not s["saving"])

    def test_branches_get_their_own_solvers_show_as_a_ghost_and_one_is_kept(self):
        self.type_frame(10)
        self.click(self.place("fork"))
        self.until("it forks", lambda s: solvers(s) == ["optimizer", "optimizer"])
        state = self.key_to_frame("End", self.end["steps"])
        self.assertEqual((hashes(state), state["fork"]["first"]), (2 * hashes(self.end), None))

        self.click(self.place("fork point"))
        self.at_frame(10)
        self.click(self.place("A Baseline"))
        self.until("A has the baseline", lambda s: solvers(s) == ["baseline", "optimizer"])
        state = self.key_to_frame("End", self.end["steps"])
        self.assertEqual([one == hashes(self.end)[0] for one in hashes(state)], [False, True])

        self.press("s", "B has it too", lambda s: solvers(s) == ["baseline", "baseline"])
        self.click(self.place("tab Solver"))
        self.type_value("baseline_sweeps", 1)
        state = self.key_to_frame("period", self.end["steps"] + 1)
        self.assertEqual([world["sweeps"] == 1 for world in state["worlds"]], [False, True])

        width = state["worlds"][0]["width"]
        self.press("shift+v", "one pane shows both", lambda s: s["ghost"] and s["worlds"][0]["width"] > 1.9 * width)
        self.click(self.place("tab Fork"))
        self.click(self.place("keep B"))
        self.until("B is kept", lambda s: not s["fork"] and hashes(s) == hashes(state)[1:])

    def test_plots_seek_and_zoom_with_the_timeline_and_changes_are_marked(self):
        self.type_frame(20)
        self.type_value("baseline_sweeps", 7)
        self.until("the future is dropped, with a word", lambda s: s["timeline"]["last"] == 20 and s["notice"])
        self.press("space", "it runs on", lambda s: s["steps"] > SLIDE_STEPS)
        self.press("space", "it pauses", lambda s: s["at_rest"])

        place, blur = self.place_of_time("plot area", 0.7)
        self.click(place)
        whole = span(self.near_time(0.7, blur))
        self.click(self.place("change 20"))
        self.at_frame(20)

        state = self.press("plus", "it zooms in", lambda s: math.isclose(span(s), whole / 2))
        self.assertLess(state["timeline"]["span"][0], state["time"])
        self.move(self.place("timeline"))
        self.xdo("click", 4)
        start = self.until("the wheel zooms", lambda s: span(s) < 0.45 * whole)["timeline"]["span"][0]
        self.drag(self.place("timeline", 0.8), self.place("timeline", 0.3), button=3)
        self.until("it pans", lambda s: s["timeline"]["span"][0] > start + 0.4 * span(s) and s["steps"] == 20)
        self.click(self.place("zoom all"))
        self.until("all shows", lambda s: span(s) == whole)

        self.click(self.place("log Penetration"))
        self.until("the axis is linear", lambda s: "Penetration" not in s["logarithmic"])
        path = self.folder / "plots.csv"
        self.save("Plots", path)
        self.assertEqual(len(path.read_text().splitlines()), 1 + state["timeline"]["last"])

    def test_every_tab_outlasts_going_back_to_before_a_body_was_there(self):
        self.move(self.end["worlds"][0]["bodies"]["crate"]["pixel"])
        self.xdo("keydown", "shift", "click", 1, "keyup", "shift")
        self.until("a ball is thrown", lambda s: "thrown ball 1" in s["worlds"][0]["bodies"])
        last = self.end["steps"] + 1
        self.key_to_frame("period", last)
        for tab in ("World", "Inspect", "Edit", "Events", "View"):
            ball = self.key_to_frame("End", last)["worlds"][0]["bodies"]["thrown ball 1"]
            self.click(ball["pixel"])
            self.until("the ball is selected", lambda s, ball=ball: s["selection"] == ball["index"])
            self.click(self.place(f"tab {tab}"))
            self.assertNotIn("thrown ball 1", self.key_to_frame("Home", 0)["worlds"][0]["bodies"])

    def test_without_a_budget_the_history_is_visibly_off(self):
        self.click(self.place("memory"))
        self.type_value("history budget", 0)
        self.until("it is off", lambda s: s["timeline"]["keeping"] == "off" and "not kept" in s["anchors"])
        self.click(self.place("reset history budget"))
        self.until("it is on", lambda s: s["timeline"]["keeping"] == "whole")
        self.click(self.place("timeline"))  # It only closes the budget's card.
        self.until("the card is closed", lambda s: "history budget" not in s["anchors"])
        self.key_to_frame("period", self.end["steps"] + 1)
        self.assertIn("not kept", self.key_to_frame("Home", self.end["steps"])["anchors"])


if __name__ == "__main__":
    main()
