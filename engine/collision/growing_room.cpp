#include "engine/collision/touches.h"

namespace jostle {

bool findTouches(const TouchQuery& query, std::vector<Touch>& out) {
    constexpr int kFirstPatches = 64;
    thread_local std::vector<std::byte> memory(kFirstPatches * TouchRoom::kBytesPerPatch);
    for (;;) {
        TouchRoom room(memory);
        const bool mended = findTouches(query, room);
        if (room.patchesWanted == 0) {
            out.assign(room.touches.begin(), room.touches.end());
            return mended;
        }
        memory.resize(2 * TouchRoom::kBytesPerPatch * room.patchesWanted);
    }
}

}  // namespace jostle
