#pragma once

#include "engine/model/model.h"

namespace jostle::jrec {

/// A recording's first model is simulated as well as drawn, so it must also pass what the engine asks of a model that
/// is built through its functions. It must be sound already. Throws std::invalid_argument with the cause.
void checkRunnable(const Model& model);

}  // namespace jostle::jrec
