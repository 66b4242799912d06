#include "engine/model/input.h"

namespace jostle {

std::string describe(const Input& /*input*/, const Model& /*model*/) { return {}; }

}  // namespace jostle
