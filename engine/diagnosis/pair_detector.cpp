#include <algorithm>

#include "engine/collision/shape_distance.h"
#include "engine/diagnosis/causes.h"
#include "engine/diagnosis/detectors.h"

namespace jostle::diagnosis {
namespace {

using Pair = PairDetector::Pair;

/// A pair holds once it has borne load for this long [s], sliding by less than this share of its size in a second.
constexpr double kHoldTime = 0.15, kStillShare = 0.02;

constexpr double kSlideShare = 0.04;     ///< Of its size, from which it has slipped.
constexpr double kNeverHeldShare = 0.5;  ///< The same in a grip that has not yet held, where jaws may still centre it.
constexpr double kLeastLoad = 0.02;      ///< Of the lighter body's weight.
constexpr double kApartShare = 0.2;      ///< Of its size: the gap at which it is forgotten.
constexpr double kSunkShare = 0.25;      ///< Of a deep overlap. With less, that episode is over.
constexpr double kFlippedCosine = -0.5;

class PairCheck {
public:
    PairCheck(const Scrutiny& scene, Points points, std::vector<Finding>& found)
        : scene_(scene), points_(points), found_(found), a_(points[0].a), b_(points[0].b), deepest_(points.data()) {
        for (const ContactRecord& point : points) {
            const double load = loadOf(point);
            load_ += load;
            slipping_ += load * squaredNorm(point.slip);
            if (point.gap < deepest_->gap) deepest_ = &point;
        }
        size_ = smaller(scene.facts[a_].size, scene.facts[b_].size);
        deep_ = smaller(scene.facts[a_].deep, scene.facts[b_].deep);
    }

    /// False if there is nothing to remember.
    bool update(Pair& pair, bool known) {
        const auto now = static_cast<std::uint32_t>(scene_.frame.step);
        if (!known) pair.lastClear = pair.lastHolding = now - 1;
        if (-deepest_->gap > kSunkShare * deep_) {
            watchOverlap(pair);
        } else {
            pair.sunk = pair.deep = pair.flipped = false;
            pair.lastClear = now - 1;
        }
        // People slide along on their feet by design.
        if (scene_.facts[a_].person || scene_.facts[b_].person) return pair.sunk;
        if (deepest_->gap > kApartShare * size_) return false;
        if (!known && scene_.followsChange()) pair.holding = beganAtRest();
        if (load_ > 0 && deepest_->friction > 0) watchSlip(pair);
        return pair.sunk || pair.holding || pair.slid != Vec3f{} || pair.held > 0 || pair.calm < HUGE_VALF;
    }

private:
    [[nodiscard]] std::int64_t frameOf(std::uint32_t stamp) const {
        return scene_.frame.step - (static_cast<std::uint32_t>(scene_.frame.step) - stamp);
    }

    [[nodiscard]] bool beganAtRest() const {
        const Vec3& at = deepest_->position;
        return norm(scene_.velocityBefore(b_, at) - scene_.velocityBefore(a_, at)) < kStillShare * size_;
    }

    /// The loose one of the two, or else the one that `rank` puts higher.
    template <class Rank>
    [[nodiscard]] BodyIndex culprit(const Rank& rank) const {
        if (scene_.moves(a_) != scene_.moves(b_)) return scene_.moves(a_) ? a_ : b_;
        if (scene_.facts[a_].linked != scene_.facts[b_].linked) return scene_.facts[a_].linked ? b_ : a_;
        return rank(a_) > rank(b_) ? a_ : b_;
    }

    void report(EventKind kind, double amount, double threshold, std::uint32_t began) {
        const BodyIndex body = culprit(
            [&](BodyIndex i) { return std::pair(squaredNorm(scene_.frame.velocities[i].linear), -scene_.mass(i)); });
        found_.push_back({kind, body, body == a_ ? b_ : a_, -1, amount, amount / threshold, frameOf(began), points_});
    }

    /// A foreseen contact's gap is not that of the present poses.
    [[nodiscard]] double trueDepth() const {
        const Body &a = scene_.model.bodies[a_], &b = scene_.model.bodies[b_];
        const std::vector<Pose>& poses = scene_.frame.before;
        const auto distance = distanceBetween(a.shape, a.originPose(poses[a_]), b.shape, b.originPose(poses[b_]), 0);
        return distance ? -distance->gap : 0;
    }

    void watchOverlap(Pair& pair) {
        const auto agrees = [&](const ContactRecord& point) {
            return point.gap < 0 && dot(point.normal, cast<double>(pair.normal)) > kFlippedCosine;
        };
        if (pair.deep && !pair.flipped && -deepest_->gap > deep_ && std::ranges::none_of(points_, agrees)) {
            pair.flipped = true;
            report(EventKind::FlippedNormal, -deepest_->gap, deep_, pair.lastClear);
        }
        if (!pair.deep && -deepest_->gap > deep_) {
            const double depth = trueDepth();
            pair.deep = depth > deep_;
            if (pair.deep) report(EventKind::DeepPenetration, depth, deep_, pair.lastClear);
        }
        pair.sunk = true;
        pair.normal = cast<float>(deepest_->normal);
    }

    /// The slip's mean, and its part that turns about the normal. A body that rolls or tips has neither.
    void accumulate(Pair& pair) const {
        Vec3 centre, slip;
        for (const ContactRecord& point : points_) {
            centre += loadOf(point) / load_ * point.position;
            slip += loadOf(point) / load_ * cast<double>(point.slip);
        }
        double moment = 0, spread = 0;
        for (const ContactRecord& point : points_) {
            const Vec3 arm = point.position - centre;
            moment += loadOf(point) * dot(cross(arm, cast<double>(point.slip)), point.normal);
            spread += loadOf(point) * squaredNorm(arm);
        }
        pair.slid += cast<float>(scene_.model.dt * slip);
        if (spread > 0) pair.twisted += static_cast<float>(scene_.model.dt * moment / std::sqrt(spread * load_));
    }

    [[nodiscard]] bool bearsLoad() const {
        const double a = scene_.mass(a_), b = scene_.mass(b_), lighter = a > 0 && b > 0 ? smaller(a, b) : a + b;
        return square(load_) > square(kLeastLoad * lighter) * squaredNorm(scene_.model.gravity);
    }

    void letGo(Pair& pair) const {
        pair.slid = {};
        pair.twisted = pair.held = 0;
        pair.holding = false;
        pair.calm = static_cast<float>(0.1 * std::sqrt(slipping_ / load_));
    }

    /// A grip may be so weak, or so hasty, that it never holds. Anything else that slides from the start is no news.
    void watchFirstGrip(Pair& pair) {
        if (!bearsLoad()) return;
        accumulate(pair);
        const double slid = norm(pair.slid), threshold = kNeverHeldShare * size_;
        const BodyIndex loose = scene_.facts[a_].linked ? b_ : a_;
        if (slid < threshold) return;
        const bool gripped = scene_.moves(loose) && isGripped(scene_, loose, points_);
        if (gripped) report(EventKind::SlipOnset, slid, threshold, pair.lastHolding);
        letGo(pair);
        if (!gripped) pair.calm = static_cast<float>(kStillShare * size_);
    }

    void watchSlip(Pair& pair) {
        const auto now = static_cast<std::uint32_t>(scene_.frame.step);
        const bool still = slipping_ <= load_ * square(smaller<double>(kStillShare * size_, pair.calm));
        if (!pair.holding) {
            pair.held = still && bearsLoad() ? pair.held + static_cast<float>(scene_.model.dt) : 0;
            pair.holding = pair.held >= kHoldTime;
            if (!pair.holding && pair.calm == HUGE_VALF && scene_.facts[a_].linked != scene_.facts[b_].linked) {
                watchFirstGrip(pair);
                return;
            }
            pair.slid = {};
            pair.twisted = 0;
            pair.lastHolding = now;
            return;
        }
        const double threshold = kSlideShare * size_;
        // At this speed it would take hours.
        if (slipping_ > load_ * square(1e-4 * threshold) && bearsLoad()) accumulate(pair);
        const double distance2 = squaredNorm(pair.slid) + square(pair.twisted);
        if (still && distance2 < square(threshold / 4)) pair.lastHolding = now;
        if (distance2 < square(threshold)) return;
        report(EventKind::SlipOnset, std::sqrt(distance2), threshold, pair.lastHolding);
        letGo(pair);
    }

    const Scrutiny& scene_;
    Points points_;
    std::vector<Finding>& found_;
    BodyIndex a_, b_;
    const ContactRecord* deepest_;
    double load_ = 0;      ///< [N]
    double slipping_ = 0;  ///< The sum of load times slip squared.
    double size_, deep_;
};

}  // namespace

void PairDetector::look(const Scrutiny& scene, std::vector<Finding>& found) {
    thread_local std::vector<Pair> next;
    next.clear();
    auto old = pairs_.cbegin();
    forPairs(scene.frame.contacts, [&](Points points) {
        const BodyIndex a = points[0].a, b = points[0].b;
        while (old != pairs_.cend() && (old->a < a || (old->a == a && old->b < b))) ++old;
        const bool known = old != pairs_.cend() && old->a == a && old->b == b;
        if (!known && !scene.followsChange() && points.size() == 1 && points[0].gap > 0 && loadOf(points[0]) == 0)
            return;
        Pair pair = known ? *old : Pair{.a = a, .b = b};
        if (PairCheck(scene, points, found).update(pair, known)) next.push_back(pair);
    });
    pairs_.swap(next);
}

}  // namespace jostle::diagnosis
