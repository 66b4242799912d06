#include "engine/diagnosis/gate.h"

#include <algorithm>
#include <utility>

namespace jostle::diagnosis {
namespace {

constexpr double kEpisode = 0.5;  ///< A pause that ends one [s].
constexpr double kMuchWorse = 4;

}  // namespace

Gate::Passed* Gate::findRepeated(const Scrutiny& scene, const Finding& finding) {
    const SolveDetails& solve = scene.frame.solve;
    const auto repeated = std::ranges::find_if(passed_, [&](const Passed& passed) {
        if (scene.frame.time - passed.time > kEpisode) return false;
        if (finding.kind == EventKind::Tunnelling) return passed.body == finding.body && passed.other == finding.other;
        const int island = solve.islandAt(finding.body);
        return passed.body == finding.body || (island >= 0 && island == solve.islandAt(passed.body));
    });
    return repeated == passed_.end() ? nullptr : &*repeated;
}

std::vector<Admitted> Gate::admit(const Scrutiny& scene, std::span<Finding> findings) {
    const double now = scene.frame.time, quiet = now - std::exchange(lastSeen_, now);
    if (quiet > std::min(2 * wait_, 4 * kShortestWait)) {
        *this = {};
        lastSeen_ = now;
    }
    allowance_ = std::min<double>(kBurst, allowance_ + quiet / wait_);

    std::ranges::stable_sort(findings, std::greater{}, &Finding::severity);
    std::vector<Admitted> admitted;
    for (const Finding& finding : findings) {
        Passed* repeated = findRepeated(scene, finding);
        const bool due = repeated == nullptr || now - lastPassed_ > 2 * wait_;
        if ((due && allowance_ >= 1) || (finding.severity > kMuchWorse * worst_ && now > lastPassed_)) {
            admitted.push_back({finding});
            *std::ranges::min_element(passed_, {}, &Passed::time) = {finding.body, finding.other, now};
            allowance_ = std::max(0.0, allowance_ - 1);
            if (allowance_ < kBurst / 2.0 || repeated != nullptr) wait_ = std::min(2 * wait_, kLongestWait);
            worst_ = std::max(worst_, finding.severity);
            lastPassed_ = now;
            continue;
        }
        if (repeated != nullptr) repeated->time = now;
        if (repeated == nullptr || repeated->body != finding.body) ++heldBack_;
    }
    if (!admitted.empty()) admitted.front().alike = std::exchange(heldBack_, 0);
    return admitted;
}

}  // namespace jostle::diagnosis
