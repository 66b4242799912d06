#include "engine/solver/prior_stage.h"

#include <algorithm>
#include <cmath>

#include "engine/base/parallel.h"
#include "engine/learn/online_prior.h"
#include "engine/solver/kernels.h"

namespace jostle {
namespace {

/// The place in the problem's list of a cluster's k-th contact.
int contactOf(const Layout& layout, const Layout::Cluster& cluster, int k) {
    const ContactRun* run = &layout.runs[cluster.firstRun];
    for (; k >= run->count; ++run) k -= run->count;
    return run->first + k;
}

/// Between two sweeps, the error is taken to fall at a steady rate.
double sweepsToReach(std::span<const float> errors, float level) {
    const auto sweep = std::ranges::find_if(errors, [&](float error) { return error <= level; }) - errors.begin();
    if (sweep == 0 || sweep == std::ssize(errors) || errors[sweep] <= 0) return static_cast<double>(sweep);
    return static_cast<double>(sweep) - std::log(level / errors[sweep]) / std::log(errors[sweep - 1] / errors[sweep]);
}

}  // namespace

double sweepsSavedBy(std::span<const float> plain, std::span<const float> guided) {
    const float level = std::max(std::ranges::min(plain), std::ranges::min(guided));
    return sweepsToReach(plain, level) - sweepsToReach(guided, level);
}

void PriorStage::begin() {
    guesses_ = kept_ = 0;
    sweepsSaved_ = 0;
    results_.clear();
    plainErrors_.clear();
}

bool PriorStage::findNewContacts(const PackedGroup& packed, double scale, const Vec3& gravityGain) {
    gravityGain_ = cast<float>(gravityGain);
    scale_ = static_cast<float>(scale);
    return contacts_.find(packed.arrays(), scale_ * sweep::kLeastStrike + norm(gravityGain_));
}

void PriorStage::sweepWithout(PackedGroup& packed, SweepDevice& device, const sweep::Settings& settings) {
    const std::span impulses(packed.arrays().impulses, packed.arrays().impulseCount());
    plainImpulses_.assign(impulses.begin(), impulses.end());
    const std::span<const float> errors = packed.sweepOn(device, settings);
    plainErrors_.assign(errors.begin(), errors.end());
    std::ranges::copy(plainImpulses_, impulses.begin());
}

void PriorStage::guess(const PackedGroup& packed, const PriorWeights& weights) {
    applyFirstGuess(bestKernels(), packed.arrays());
    contacts_.guess(packed.arrays(), weights, gravityGain_);
    guesses_ = sizeOf(contacts_.list());
    kept_ = static_cast<int>(std::ranges::count(contacts_.list(), true, &NewContact::kept));
}

void PriorStage::noteSweeps(std::span<const float> errors) {
    if (!plainErrors_.empty()) sweepsSaved_ = sweepsSavedBy(plainErrors_, errors);
}

void PriorStage::review(const Problem& problem, const Layout& layout, const PackedGroup& packed,
                        std::span<const IslandEffort> efforts, std::span<const int> members, double h) {
    const sweep::Arrays& arrays = packed.arrays();
    const int stride = chunkCount(guesses_, OnlinePrior::kLessonsPerStep);
    for (int i = 0; i < guesses_; ++i) {
        const NewContact& contact = contacts_.list()[i];
        const int index = layout.laneClusters[contact.batch * sweep::kLanes + contact.lane];
        const Layout::Cluster& cluster = layout.clusters[index];
        if (contact.kept && !problem.outcomes.empty()) {
            const int place = contactOf(layout, cluster, contact.slot - arrays.batches[contact.batch].firstSlot);
            const auto perH = static_cast<float>((problem.contacts[place].a == cluster.hub ? 1 : -1) / h);
            problem.outcomes[place].predicted = perH * packed.inWorld(contact.slot, contact.lane, contact.guess);
        }
        if (i % stride != 0) continue;
        const auto next = std::ranges::upper_bound(layout.starts, index, {}, &Layout::IslandStart::cluster);
        const double residual = efforts[members[next - layout.starts.begin() - 1]].residual;
        const float solved = arrays.slotImpulses(contact.slot)->lane[contact.lane];
        if (!isTrusted(contact, solved, residual)) continue;
        results_.push_back(
            {{contact.guess.x, solved, contact.kept}, Lesson::of(contact.features, solved, contact.response, scale_)});
    }
}

}  // namespace jostle
