#include "engine/base/large_array.h"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace jostle {

void adviseHugePages([[maybe_unused]] void* begin, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t kHugePage = std::size_t{2} << 20U;
    // It is only advice, so a refusal does no harm.
    if (std::align(kHugePage, kHugePage, begin, bytes) != nullptr)
        madvise(begin, bytes - bytes % kHugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace jostle
