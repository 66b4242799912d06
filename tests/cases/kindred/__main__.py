"""Writes scenes whose answers have closed forms, as FOLDER/TOPIC/NAME.json. `jostle check` runs any of them.

A tolerance is about 1% of the quantity, or one step's worth of change where the answer falls between two states.
"""

import json
import sys
from pathlib import Path

import drives
import fast
import friction
import impacts
import joints
import seams
import spin
import stacks

for topic in (drives, fast, friction, impacts, joints, seams, spin, stacks):
    folder = Path(sys.argv[1]) / topic.__name__
    folder.mkdir(parents=True, exist_ok=True)
    for name, scene in topic.cases():
        with (folder / f"{name}.json").open("x") as file:
            json.dump(scene, file)
