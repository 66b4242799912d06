// Stands for the CUDA back end in a build made without a toolkit.
#include "gpu/card.h"

namespace jostle::gpu {

CardFacts findCardFacts() { return {}; }

std::unique_ptr<Backend> makeCudaBackend() { throw DeviceError("this build has no CUDA part"); }

}  // namespace jostle::gpu
