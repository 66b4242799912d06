#pragma once

#include "gpu/backend.h"
#include "gpu/kernels/world.h"

namespace jostle::gpu {

/// The order of a step's launches. Nothing here waits for the device: the programs read their own counts there.
class Schedule {
public:
    Schedule(Backend& backend, World& world) : backend_(backend), world_(world) {}

    /// `substeps` is the most that an island takes.
    void solve(int substeps, bool bounces);

    /// Once the CPU's islands have been sent back.
    void endSolve(bool measured);

    void collide();
    void listRuns();
    void layOut();
    void project();
    void measure();

    /// Plans the coming step.
    void handOver();

    void launch(Program program);

private:
    void solveSubstep(bool bounces);
    void pack();
    void scanBodies() { backend_.scan(world_.sortables, world_.bodyCount() + 1); }
    void sort(int count, Key keyLimit);
    void mark(Stage stage) { backend_.mark(static_cast<std::size_t>(stage)); }

    Backend& backend_;
    World& world_;
};

}  // namespace jostle::gpu
