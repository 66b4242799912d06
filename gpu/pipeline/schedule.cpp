#include "gpu/pipeline/schedule.h"

#include <algorithm>
#include <bit>

#include "engine/solver/passes.h"

namespace jostle::gpu {

using enum Program;

void Schedule::launch(Program program) {
    backend_.launch(program, world_,
                    std::max({world_.bodyCount(), sizeOf(world_.current.contacts), sizeOf(world_.collision.pairs),
                              sizeOf(world_.layout.links)}));
}

void Schedule::sort(int count, Key keyLimit) {
    backend_.sort(world_.sortables, count, static_cast<int>(std::bit_width(keyLimit)));
}

void Schedule::pack() {
    const Pass pass =
        world_.projecting ? projectionPass(world_.params) : velocityPass(world_.params, world_.problem, 1, 1);
    world_.arrays.friction = pass.approximation.value_or(pass.friction);
    world_.arrays.polygon = pass.polygon;
    launch(PackContacts);
    if (!world_.layout.links.empty()) launch(PackLinks);
}

void Schedule::solveSubstep(bool bounces) {
    const bool links = !world_.layout.links.empty();
    if (world_.round > 0) launch(ResetTravel);
    if (bounces) launch(Bounce);
    launch(Accelerate);
    mark(Stage::Integration);
    pack();
    mark(Stage::Setup);
    launch(GuessFirst);
    launch(Sweep);
    mark(Stage::Sweeps);
    launch(UnpackContacts);
    if (links) launch(UnpackLinks);
    mark(Stage::Setup);
    launch(Integrate);
    if (links) launch(BookLinks);
}

void Schedule::solve(int substeps, bool bounces) {
    world_.round = 0;
    launch(BeginStep);
    if (!world_.crowd.people.empty()) {
        sort(sizeOf(world_.crowd.people), world_.crowd.cells.size());
        launch(SteerCrowd);
    }
    launch(PrepareBodies);
    for (; world_.round < substeps; ++world_.round) solveSubstep(bounces);
    mark(Stage::Integration);
}

void Schedule::endSolve(bool measured) {
    mark(Stage::Newton);  // Whatever the device waited for the CPU.
    launch(EndSolve);
    mark(Stage::Integration);
    if (measured) launch(TallyContacts);
    backend_.mark(Backend::kMetrics);
}

void Schedule::collide() {
    launch(KeyBodies);
    sort(world_.bodyCount(), Key{1} << 3U * kCurveBits);
    for (world_.round = 0; world_.round < (world_.params.continuous ? 2 : 1); ++world_.round) {
        launch(CountPairs);
        scanBodies();
        launch(ListPairs);
        mark(Stage::BroadPhase);
        launch(CollideConvex);
        launch(CollidePieces);
        mark(Stage::NarrowPhase);
    }
    launch(SiftContacts);
    scanBodies();
    launch(StoreContacts);
    mark(Stage::NarrowPhase);
}

void Schedule::listRuns() {
    launch(CountRuns);
    scanBodies();
    launch(ListRuns);
}

void Schedule::layOut() {
    const LayoutArrays& layout = world_.layout;
    listRuns();
    launch(JoinIslands);
    sort(world_.bodyCount(), world_.bodyCount());
    scanBodies();
    launch(FormClusters);
    scanBodies();
    launch(Color);
    sort(sizeOf(layout.clusters) + sizeOf(layout.links), (layout.colors.size() + 1) * kRanksInColor);
    launch(FormBatches);
    backend_.scan(world_.sortables, sizeOf(layout.batches) + 1);
    launch(PlaceSlots);
    mark(Stage::Clustering);
}

void Schedule::project() {
    if (world_.params.solver == SolverKind::Baseline || world_.params.projectionSweeps == 0) return;
    world_.projecting = true;
    launch(DescribeIslands);
    launch(BeginProjection);
    pack();
    launch(Sweep);
    launch(Integrate);
    world_.projecting = false;
    mark(Stage::Projection);
}

void Schedule::measure() {
    launch(MeasureBodies);
    backend_.mark(Backend::kMetrics);
}

void Schedule::handOver() {
    launch(DescribeIslands);
    launch(WeighHandover);
    scanBodies();
    launch(HandOver);
    mark(Stage::Clustering);
}

}  // namespace jostle::gpu
