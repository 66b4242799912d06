#include "engine/collision/lasting_points.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/collision/pair_contacts.h"

namespace jostle {
namespace {

constexpr int kContactsPerTask = 8192;

void continueFrom(const Contact& before, Contact& after) {
    after.point = before.point;
    after.age = before.age;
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
            matchPoints(model.bodies, {first, before}, fresh.subspan(begin, next - begin));
        }
    });
}

}  // namespace jostle
