// The places where a solid is over a flat, and the choice of four of them.
#pragma once

#include "engine/collision/convex/solid.h"
#include "engine/math/contact_frame.h"

namespace jostle::collision {

class Patch {
public:
    struct Place {
        Vec3 foot;          ///< On the flat.
        double height = 0;  ///< Of the solid's core over it.
        Feature onFlat = 0, onSolid = 0;
    };

    /// What decides among the places.
    struct Taste {
        Vec3 middle;           ///< The first place is far from here,
        Vec3 lean;             ///< and along this unit vector, if it is not zero.
        double lowFavour = 2;  ///< How many times its worth a place has if it is as low as the lowest.
    };

    struct Choice {
        int count = 0;
        Place places[kMaxPairContacts];
        double low = 0;  ///< The height up to which a place is as good as the lowest.
    };

    JOSTLE_INLINE explicit Patch(const Vec3& normal) : normal_(normal) {}

    JOSTLE_PORTABLE void add(const Place& place) {
        if (count_ == kRoom) thinOut();
        places_[count_++] = place;
        lowest_ = smaller(lowest_, place.height);
    }

    [[nodiscard]] JOSTLE_LONG Choice choose(const Taste& taste) const {
        int chosen[kMaxPairContacts];
        Choice choice{pickFour(taste, chosen), {}, low()};
        for (int i = 0; i < choice.count; ++i) choice.places[i] = places_[chosen[i]];
        return choice;
    }

private:
    static constexpr int kRoom = 48;

    /// Places that are nearer than this [m] to each other, or to the line through two others, add nothing.
    static constexpr double kDistinct = 4 * kFlush;

    [[nodiscard]] JOSTLE_INLINE double low() const { return lowest_ + kAxisPreference / 2; }
    [[nodiscard]] JOSTLE_INLINE bool isLow(int i) const { return places_[i].height <= low(); }

    /// Picks a lowest place, the one farthest from it, and the two that then add most area. Returns how many.
    JOSTLE_LONG int pickFour(const Taste& taste, int (&chosen)[kMaxPairContacts]) const {
        const auto pick = [&](int k, const auto& worth) {
            chosen[k] = best([&](int i) {
                const double length = worth(places_[i].foot);
                return length > kDistinct ? length * (isLow(i) ? taste.lowFavour : 1) : -1;
            });
            return chosen[k] >= 0;
        };
        chosen[0] = best([&](int i) {
            const Vec3 out = across(places_[i].foot - taste.middle, normal_);
            return isLow(i) ? norm(out) + 0.3 * std::fabs(dot(out, taste.lean)) : -1;
        });
        if (chosen[0] < 0) return 0;
        const Vec3& a = places_[chosen[0]].foot;
        if (!pick(1, [&](const Vec3& p) { return norm(p - a); })) return 1;
        const Vec3& b = places_[chosen[1]].foot;
        const Vec3 left = normalized(cross(normal_, b - a));
        if (!pick(2, [&](const Vec3& p) { return std::fabs(dot(p - a, left)); })) return 2;
        const Vec3& c = places_[chosen[2]].foot;
        const Vec3 up = signOf(dot(c - a, left)) / norm(b - a) * normal_;
        const Vec3 outAB = cross(b - a, up), outBC = cross(c - b, up), outCA = cross(a - c, up);
        const auto outside = [&](const Vec3& p) {
            return largestOf({dot(p - a, outAB), dot(p - b, outBC), dot(p - c, outCA)});
        };
        return pick(3, outside) ? 4 : 3;
    }

    /// The place that is worth most, or -1 if all are worth less than 0. Ties go to the first, whatever the rounding.
    template <class Worth>
    [[nodiscard]] JOSTLE_INLINE int best(const Worth& worth) const {
        int found = -1;
        double toBeat = 0;
        for (int i = 0; i < count_; ++i) {
            const double here = worth(i);
            if (!(here >= toBeat)) continue;
            found = i;
            toBeat = 1.001 * here + kDistinct;
        }
        return found;
    }

    /// Keeps the lowest place and those that are outermost in 16 directions.
    JOSTLE_LONG void thinOut() {
        constexpr double kCosine = 0.9238795325112867, kSine = 0.3826834323650898;
        bool kept[kRoom] = {};
        const Mat3 frame = contactFrame(normal_);
        Vec3 direction = frame.column[1] + 0.1234 * frame.column[2];  // Along which no tidy polygon has a side.
        for (int k = 0; k < 16; ++k, direction = kCosine * direction + kSine * cross(normal_, direction)) {
            int outermost = 0;
            for (int i = 1; i < count_; ++i) {
                if (dot(places_[i].foot - places_[outermost].foot, direction) > kDistinct) outermost = i;
            }
            kept[outermost] = true;
        }
        bool hasLow = false;
        for (int i = 0; i < count_; ++i) hasLow = hasLow || (kept[i] && isLow(i));
        int left = 0;
        for (int i = 0; i < count_; ++i) {
            const bool lowest = !hasLow && places_[i].height == lowest_;
            hasLow = hasLow || lowest;
            if (kept[i] || lowest) places_[left++] = places_[i];
        }
        count_ = left;
        lowest_ = HUGE_VAL;
        for (int i = 0; i < count_; ++i) lowest_ = smaller(lowest_, places_[i].height);
    }

    Vec3 normal_;
    int count_ = 0;
    double lowest_ = HUGE_VAL;
    Place places_[kRoom];
};

}  // namespace jostle::collision
