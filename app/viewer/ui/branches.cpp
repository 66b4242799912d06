#include "app/viewer/ui/branches.h"

namespace jostle::app {

ImU32 branchColor(const Snapshot& snapshot, std::size_t branch) { return solverColor(snapshot.worlds[branch].solver); }

std::string branchName(const Snapshot& snapshot, std::size_t branch) {
    return std::string(name(snapshot.worlds[branch].solver));
}

}  // namespace jostle::app
