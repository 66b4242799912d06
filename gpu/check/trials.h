#pragma once

#include <span>
#include <string>

#include "gpu/backend.h"

namespace jostle::gpu {

/// A test that any back end must pass, and that needs no file.
struct Trial {
    const char* claim;
    std::string (*run)(const BackendMaker&);  ///< Returns what went wrong, or nothing.
};

std::span<const Trial> trials();

}  // namespace jostle::gpu
