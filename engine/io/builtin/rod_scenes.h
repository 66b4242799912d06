#pragma once

#include "engine/io/scene.h"

namespace jostle::builtin {

// Made to be watched.
Scene curlyLock();
Scene hair();
Scene hairOf(int strands);

// Made to be measured.
Scene cantilever();
Scene bendTwist();
Scene stickSlip();
Scene threePointBend();
Scene capstan();

/// A rope lies half way round a fixed drum, between weights of 1 kg and of `ratio` kg.
Scene capstanWith(double friction, double ratio);

}  // namespace jostle::builtin
