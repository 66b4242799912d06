#pragma once

#include <string>

#include "gpu/backend.h"

namespace jostle::gpu {

/// Takes a small world through half a second on the back end alone and on the CPU. Returns how they differed or what
/// failed, or nothing.
std::string selfCheck(const BackendMaker& makeBackend);

}  // namespace jostle::gpu
