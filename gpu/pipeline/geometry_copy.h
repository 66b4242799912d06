#pragma once

#include <span>

#include "engine/model/model.h"
#include "gpu/pipeline/buffers.h"

namespace jostle::gpu {

/// Copies the bodies' hulls, compounds and surfaces into `store`, each once however many share it, and makes the shapes
/// point there. They then own nothing, and only the device can read their geometry.
void moveGeometry(Heap& heap, std::span<Body> bodies, Buffer<std::byte>& store);

}  // namespace jostle::gpu
