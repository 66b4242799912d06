#include "engine/collision/lasting_points.h"

#include <algorithm>
#include <bitset>

#include "engine/base/parallel.h"
#include "engine/collision/pair_contacts.h"

namespace jostle {
namespace {

constexpr int kContactsPerTask = 8192;

constexpr int kNumbers = 251;  ///< A prime, so that all of a feature's bits count.

/// A point whose feature has changed is the same one within this share of the smaller body's radius.
constexpr double kNearShare = 0.25;

void continueFrom(const Contact& before, Contact& after) {
    after.point = before.point;
    after.age = before.age;
}

void matchPoints(const Model& model, std::span<const Contact> old, std::span<Contact> fresh) {
    old = old.first(std::min<std::size_t>(old.size(), kNumbers));
    fresh = fresh.first(std::min<std::size_t>(fresh.size(), kNumbers));
    std::bitset<kNumbers> taken, matched;  // By number, and by place in `fresh`.
    const auto match = [&](const Contact& before, int place) {
        continueFrom(before, fresh[place]);
        taken[before.point] = true;
        matched[place] = true;
    };
    for (const Contact& before : old) {
        const auto place =
            static_cast<int>(std::ranges::find(fresh, before.feature, &Contact::feature) - fresh.begin());
        if (place < sizeOf(fresh) && !matched[place]) match(before, place);
    }

    const auto radiusOf = [&](BodyIndex body) {
        const Shape& shape = model.bodies[body].shape;
        return shape.isSolid() ? norm(shape.halfExtents) + shape.radius : HUGE_VAL;
    };
    for (const Contact& before : old) {
        if (taken[before.point]) continue;
        const double radiusA = radiusOf(before.a), radiusB = radiusOf(before.b), radius = std::min(radiusA, radiusB);
        const auto anchor = radiusA < radiusB ? &Contact::anchorA : &Contact::anchorB;
        int nearest = -1;
        double least = square(kNearShare);
        for (int place = 0; place < sizeOf(fresh); ++place) {
            // A ball meets everything with one anchor, so a turn of the normal counts too.
            const double apart2 = squaredNorm(fresh[place].*anchor - before.*anchor) / square(radius) +
                                  square(kNearShare) * squaredNorm(fresh[place].normal - before.normal);
            if (matched[place] || !(apart2 < least)) continue;
            nearest = place;
            least = apart2;
        }
        if (nearest >= 0) match(before, nearest);
    }

    for (int place = 0; place < sizeOf(fresh); ++place) {
        if (matched[place]) continue;
        std::uint32_t number = fresh[place].feature % kNumbers;
        while (taken[number]) number = (number + 1) % kNumbers;
        taken[number] = true;
        fresh[place].point = static_cast<std::uint8_t>(number);
        fresh[place].age = 0;
    }
}

}  // namespace

void continuePoints(const Model& model, std::span<const Contact> old, std::span<Contact> fresh) {
    // A task takes the pairs that begin in its chunk.
    forChunks(sizeOf(fresh), kContactsPerTask, [&](int begin, int end) {
        while (begin > 0 && begin < end && pairOf(fresh[begin]) == pairOf(fresh[begin - 1])) ++begin;
        if (begin == end) return;
        auto before = std::ranges::lower_bound(old, pairOf(fresh[begin]), {}, pairOf);
        for (int next = begin; begin < end; begin = next) {
            const BodyPair pair = pairOf(fresh[begin]);
            while (before != old.end() && pairOf(*before) < pair) ++before;
            const auto first = before;
            const auto inPair = [&](const Contact& contact) { return contact.a == pair.a && contact.b == pair.b; };

            // Mostly the same features come in the same order.
            bool same = true;
            for (; next < sizeOf(fresh) && inPair(fresh[next]); ++next) {
                same = same && before != old.end() && inPair(*before) && before->feature == fresh[next].feature;
                if (same) continueFrom(*before++, fresh[next]);
            }
            if (same) continue;
            while (before != old.end() && inPair(*before)) ++before;
            matchPoints(model, {first, before}, fresh.subspan(begin, next - begin));
        }
    });
}

}  // namespace jostle
