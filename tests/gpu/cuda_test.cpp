#include "gpu/cuda.h"

#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/solver/device_error.h"
#include "tests/gpu/same_as_cpu.h"

using namespace jostle;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("The card gives the CPU's trajectory") {
    if (!gpu::cudaStatus().usable) SKIP("no card: " << gpu::cudaStatus().description);
    test::checkAgainstCpu(gpu::makeCudaDevice());
}

TEST_CASE("With no card, asking for one says why") {
    if (gpu::cudaStatus().usable) SKIP("there is a card: " << gpu::cudaStatus().description);
    CHECK_FALSE(gpu::cudaStatus().description.empty());
    CHECK_THROWS_AS(gpu::makeCudaDevice(), DeviceError);
    CHECK_THROWS_WITH(gpu::makeCudaDevice(),
                      ContainsSubstring("CUDA") && ContainsSubstring(gpu::cudaStatus().description));
}
