#pragma once

#include "engine/io/scene.h"

namespace jostle::builtin {

/// The text of a file in assets/, by its name without the folder and the extension.
std::string_view embeddedScene(std::string_view name);

// Made to be watched.
Scene tower();
Scene spheres();
Scene pyramid();
Scene terrain();
Scene car();
Scene mixer();

// Made to load a machine; see makePile().
Scene spheres100k();
Scene boxes100k();
Scene spheres1m();

// Made to be measured. Each equals what bench/make_scenes.py writes for seed 0.
Scene column();
Scene heavy100();
Scene heavyOnLight();
Scene cardHouse();
Scene pyramid210();
Scene pyramidHit();
Scene pyramid5050();
Scene spheres1k();
Scene spheres10k();
Scene capsules1k();
Scene boxes2k();
Scene inclineStick();
Scene inclineSlide();
Scene cradle();
Scene bounce();
Scene chain();

}  // namespace jostle::builtin
