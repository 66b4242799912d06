#pragma once

#include <cstdint>

/// Each is one launch. In the order of a step.
#define JOSTLE_PROGRAMS(EACH) \
    EACH(Resume)              \
    EACH(BeginStep)           \
    EACH(SteerCrowd)          \
    EACH(PrepareBodies)       \
    EACH(ResetTravel)         \
    EACH(Bounce)              \
    EACH(Accelerate)          \
    EACH(PackContacts)        \
    EACH(PackLinks)           \
    EACH(GuessFirst)          \
    EACH(Sweep)               \
    EACH(UnpackContacts)      \
    EACH(UnpackLinks)         \
    EACH(Integrate)           \
    EACH(BookLinks)           \
    EACH(EndSolve)            \
    EACH(TallyContacts)       \
    EACH(KeyBodies)           \
    EACH(CountPairs)          \
    EACH(ListPairs)           \
    EACH(CollideConvex)       \
    EACH(CollidePieces)       \
    EACH(SiftContacts)        \
    EACH(StoreContacts)       \
    EACH(CountRuns)           \
    EACH(ListRuns)            \
    EACH(JoinIslands)         \
    EACH(FormClusters)        \
    EACH(Color)               \
    EACH(FormBatches)         \
    EACH(PlaceSlots)          \
    EACH(DescribeIslands)     \
    EACH(BeginProjection)     \
    EACH(MeasureBodies)       \
    EACH(WeighHandover)       \
    EACH(HandOver)

namespace jostle::gpu {

#define JOSTLE_ENUMERATE(name) name,
enum class Program : std::uint8_t { JOSTLE_PROGRAMS(JOSTLE_ENUMERATE) };
#undef JOSTLE_ENUMERATE

inline constexpr int kProgramCount = static_cast<int>(Program::HandOver) + 1;

}  // namespace jostle::gpu
