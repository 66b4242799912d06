#pragma once

#include "engine/arm/clearance.h"

namespace jostle {

/// The corners of a clear way from one place to another, without those two. It goes straight if it can, or else lifts
/// the tool over what is in the way, or else searches for a way round. It gives up after a fixed amount of work.
std::optional<std::vector<JointValues>> findRoute(Linkage& linkage, Clearance& clearance, const JointValues& from,
                                                  const JointValues& to, std::uint64_t& seed);

}  // namespace jostle
