#pragma once

#include <cstdint>

namespace jostle {

/// A place in Model::bodies. Bodies are only ever appended, so an index stays valid in every later version.
using BodyIndex = std::int32_t;
inline constexpr BodyIndex kWorld = -1;  ///< The fixed frame, as one end of a joint.

}  // namespace jostle
