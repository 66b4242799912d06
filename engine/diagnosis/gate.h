#pragma once

#include <array>

#include "engine/diagnosis/scrutiny.h"

namespace jostle::diagnosis {

/// A finding that is to become an event.
struct Admitted {
    Finding finding;
    int alike = 0;  ///< Findings that it stands for, in its own step or held back before.
};

/// Keeps a stream of findings of one kind readable. It passes a few at once, the worst first, and then ever fewer while
/// they keep coming. One that is much worse than all before always passes.
class Gate {
public:
    std::vector<Admitted> admit(const Scrutiny& scene, std::span<Finding> findings);

private:
    static constexpr int kBurst = 4;
    static constexpr double kShortestWait = 1, kLongestWait = 32;  ///< For one more to pass [s].

    struct Passed {
        BodyIndex body = kWorld, other = kWorld;
        double time = -HUGE_VAL;  ///< When it, or one that repeats it, was last seen.
    };

    /// The one that it only repeats: lately, and on the same body or island.
    Passed* findRepeated(const Scrutiny& scene, const Finding& finding);

    std::array<Passed, kBurst> passed_{};
    double allowance_ = kBurst, wait_ = kShortestWait;
    double lastSeen_ = 0, lastPassed_ = 0;  ///< [s]
    double worst_ = 0;
    int heldBack_ = 0;
};

}  // namespace jostle::diagnosis
