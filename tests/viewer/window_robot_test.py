"""Drives robots and the arm in the real window. Usage: window_robot_test.py PROGRAM [unittest arguments]"""

import math
from pathlib import Path

from window_driver import WindowCase, main

TASK, TARGET, JOINTS = range(3)
MAST = 4


def chassis(state):
    return state["worlds"][0]["bodies"]["chassis"]["position"]


def joints(state, field):
    return [joint[field] for joint in state["worlds"][0]["joints"]]


def arms(state):
    return [world["arms"][0] for world in state["worlds"]]


def at_target(state):
    return all(math.dist(arm["tool"], arm["target"]) < 0.002 for arm in arms(state))


class CartTest(WindowCase):
    def first_scene(self):
        return [Path(__file__).with_name("cart.urdf"), "--base", "floating"]

    def test_it_drives_by_slider_and_by_keys_and_the_camera_follows(self):
        self.type_value("forward", 0.5)
        state = self.until("it has gone forward", lambda s: chassis(s)[0] > 1)
        for speed, sign in zip(joints(state, "speed")[:MAST], (1, -1, 1, -1), strict=True):
            self.assertAlmostEqual(speed, sign * 0.5 / 0.1, places=1)
        self.assertAlmostEqual(state["camera"]["target"][0], chassis(state)[0], delta=0.3)

        self.xdo("keydown", "Left")
        self.until("it turns left on the spot", lambda s: max(joints(s, "speed")[:MAST]) < -2)
        self.xdo("keyup", "Left")
        self.until("it stops", lambda s: max(map(abs, joints(s, "speed"))) < 0.01)

    def test_a_joint_is_moved_goes_limp_and_holds(self):
        self.type_value("slider mast", 0.4)
        self.until("the mast leans", lambda s: abs(joints(s, "position")[MAST] - 0.4) < 0.02)
        self.click(self.place("Motors", 0.1))
        self.until("it falls to its limit", lambda s: joints(s, "position")[MAST] > 0.99)
        self.click(self.place("Motors", 0.1))
        self.click(self.place("slider mast", 0.25))
        self.until("it leans back", lambda s: abs(joints(s, "position")[MAST] + 0.5) < 0.05)
        self.press("r", "it restarts", lambda s: s["run"] == 2)
        self.until("it leans back again", lambda s: abs(joints(s, "position")[MAST] + 0.5) < 0.05)

    def test_the_base_the_shapes_and_the_notes(self):
        self.click(self.place("Shapes Collision"))
        self.until("collision shapes show", lambda s: s["collision"])
        self.press("m", "meshes show", lambda s: not s["collision"])

        self.click(self.place("Base Fixed"))
        state = self.until("it is bolted down", lambda s: s["run"] == 2 and "forward" not in s["anchors"])
        self.assertEqual(state["notice"], "")
        self.press("r", "it stays so", lambda s: s["run"] == 3 and "forward" not in s["anchors"])

        self.click(self.place("tab Solver"))
        self.click(self.place("notes flag"))
        foot = self.place("timeline")[1] - 40  # A row above the sidebar's end.
        self.until("the notes are in sight", lambda s: s["anchors"].get("copy ignored", [0, 1000])[1] < foot)


class ArmTest(WindowCase):
    def first_scene(self):
        return ["arm", "--compare"]

    def test_the_target_is_dragged_in_either_half(self):
        self.place("plot Torques against limits")
        self.click(self.place("arm Target"))
        start = arms(self.until("it has a target", lambda s: all(arm["mode"] == TARGET for arm in arms(s))))[1]

        x, y = start["arrows"][2]
        self.drag((x, y), (x + 10, y - 15))
        state = self.until(
            "both follow", lambda s: arms(s)[0]["target"][2] > start["target"][2] + 0.02 and at_target(s)
        )
        self.assertEqual(arms(state)[0]["target"][:2], start["target"][:2])
        # Each command's orientation is normalised again, which can change its last bit.
        self.assertLess(math.dist(arms(state)[0]["turn"], start["turn"]), 1e-12)

        self.press("g", "the grip changes", lambda s: arms(s)[1]["gripping"] != start["gripping"])
        x, y = arms(state)[0]["pixel"]
        self.drag((x, y), (x + 700, y))
        state = self.until("it is out of reach", lambda s: not any(arm["in_reach"] for arm in arms(s)))
        self.assertIsNone(state["selection"])
        self.click(self.place("target to tool"))
        self.until("it is in reach", lambda s: arms(s)[1]["in_reach"] and at_target(s))

    def test_a_slider_takes_over_from_the_task(self):
        first = next(name for name in self.until("it runs", bool)["anchors"] if name.startswith("slider "))
        self.type_value(first, 0.3)
        self.until("the joint gets there", lambda s: any(abs(angle - 0.3) < 0.002 for angle in joints(s, "position")))
        self.press("s", "the baseline goes on", lambda s: [arm["mode"] for arm in arms(s)] == [JOINTS])
        self.click(self.place("arm Task"))
        self.until("the task goes on", lambda s: arms(s)[0]["mode"] == TASK)


if __name__ == "__main__":
    main()
