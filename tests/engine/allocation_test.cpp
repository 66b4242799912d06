// A warmed-up step takes nothing from the heap. This program counts at the C library, below operator new.
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cstdlib>
#include <string>

#include "engine/control/edits.h"
#include "engine/crowd/crowd_control.h"
#include "engine/io/scene.h"
#include "engine/step.h"
#include "tests/engine/worlds.h"

namespace {

std::atomic<long> allocations = 0;  // NOLINT(*-avoid-non-const-global-variables)

}  // namespace

#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
// NOLINTBEGIN: the names are the C library's.
extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);

void* malloc(std::size_t size) noexcept { return ++allocations, __libc_malloc(size); }
void* calloc(std::size_t count, std::size_t size) noexcept { return ++allocations, __libc_calloc(count, size); }
void* realloc(void* old, std::size_t size) noexcept { return ++allocations, __libc_realloc(old, size); }
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return ++allocations, __libc_memalign(alignment, size);
}
}
// NOLINTEND
#endif

using namespace jostle;
using namespace jostle::test;

namespace {

struct Counted {
    long allocations = 0;
    int newtonSteps = 0;
};

/// Takes one workspace through the same steps again and again, and counts the last time. So the steps that are counted
/// have blows, merging islands and new factor patterns, but need no more room than those before them.
Counted countRepeat(const Model& model, const Params& params, int steps) {
    constexpr int kWarmUps = 3;  // Lists that trade places must each have had the longest contents.
    const long atFirst = allocations;
    State start, state;
    extend(start, model);
    if (model.crowd) startCrowd(model, start);
    if (allocations == atFirst) SKIP("Allocations can be counted only with glibc, and without a sanitizer.");
    Workspace work;
    Counted counted;
    tbb::task_arena(1).execute([&] {
        for (int pass = 0; pass <= kWarmUps; ++pass) {
            state = start;
            work.continues = false;
            counted = {-allocations, 0};
            for (int i = 0; i < steps; ++i)
                counted.newtonSteps += step(model, params, nullptr, state, work).solve.newtonSteps;
            counted.allocations += allocations;
        }
    });
    return counted;
}

}  // namespace

TEST_CASE("Warmed-up steps of a bouncing pile, a stiff stack, a chain and a crane allocate nothing") {
    const SolverKind solver = GENERATE(SolverKind::Baseline, SolverKind::Optimizer);
    const Counted counted = countRepeat(busyWorld(5), paramsFor(solver), 90);
    CHECK(counted.allocations == 0);
    CHECK((counted.newtonSteps > 0) == (solver == SolverKind::Optimizer));
}

TEST_CASE("Warmed-up steps of built-in scenes allocate nothing") {
    const std::string name =
        GENERATE("spheres_1k", "pyramid_hit", "card_house", "chain", "machines", "rolling", "crowd");
    CAPTURE(name);
    const Scene scene = loadScene(name);
    const Counted counted = countRepeat(scene.model, scene.params, name == "spheres_1k" ? 30 : 90);
    CHECK(counted.allocations == 0);
}
