#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// Sleeping is a property of the world more than of either solver, and so is in the World tab.
inline bool isAboutSleep(const ParamInfo& param) { return param.key.starts_with("sleep"); }

/// A row for each of the group's parameters, or with `sleep` for those about sleep.
void drawParams(const Frame& frame, ParamGroup group, ImU32 accent, bool sleep = false);

}  // namespace jostle::app
