#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/base/disjoint_sets.h"
#include "engine/model/params.h"
#include "engine/report.h"
#include "engine/state.h"

namespace jostle {

/// Puts the islands that are at rest to sleep. It keeps scratch memory only.
class SleepWatch {
public:
    /// Ends a step. `solved` are that step's contacts; those of the new sleepers move to State::sleep.
    /// Fills in the report's part on sleep. True if any body has fallen asleep.
    bool update(const Model& model, const Params& params, State& state, std::vector<Contact>& solved,
                StepReport& report);

private:
    struct Island {
        std::array<float, 3> moves{};  ///< The largest of its bodies'; see Rest.
        bool restless = false;
        bool held = false;  ///< By a joint or a loaded contact, to something that no force moves.

        /// The argument is the move that the sleep speed would give [m].
        [[nodiscard]] bool atRest(double atSleepSpeed) const;
    };

    void survey(const Model& model, const State& state, std::span<const Contact> solved);

    DisjointSets sets_;
    std::vector<Island> islands_;  ///< By each set's root.
};

}  // namespace jostle
