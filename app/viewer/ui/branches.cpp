#include "app/viewer/ui/branches.h"

namespace jostle::app {
namespace {

bool shareSolver(const Snapshot& snapshot) {
    return snapshot.worlds.size() > 1 && snapshot.worlds[0].solver == snapshot.worlds[1].solver;
}

}  // namespace

ImU32 branchColor(const Snapshot& snapshot, std::size_t branch) {
    return branch > 0 && shareSolver(snapshot) ? kTwinColor : solverColor(snapshot.worlds[branch].solver);
}

ImU32 branchColor(const Snapshot& snapshot, std::size_t branch, const Sample& sample) {
    const Sample* inA = branch > 0 ? snapshot.worlds.front().history.at(sample.time) : nullptr;
    return inA != nullptr && inA->solver == sample.solver ? kTwinColor : solverColor(sample.solver);
}

std::string branchName(const Snapshot& snapshot, std::size_t branch) {
    return std::string(shareSolver(snapshot) ? branchLetter(branch) : name(snapshot.worlds[branch].solver));
}

void drawBranchBadge(const Snapshot& snapshot, std::size_t branch, const Rect& box) {
    const float side = std::min({box.width, box.height, px(20)});
    const Rect square{box.x + std::floor((box.width - side) / 2), box.y + std::floor((box.height - side) / 2), side,
                      side};
    drawBox(square, branchColor(snapshot, branch), px(4));
    drawText(square, branchLetter(branch), {side < px(18) ? 12.0F : 15.0F, true}, kPanel, 0.5F);
}

}  // namespace jostle::app
