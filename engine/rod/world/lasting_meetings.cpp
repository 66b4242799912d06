#include "engine/rod/world/lasting_meetings.h"

#include <numeric>
#include <tuple>

namespace jostle::rod {
namespace {

/// Two points are twins within this share of their spacing, if their normals' cosine is over the second.
constexpr double kTwinReach = 0.25, kSameNormal = 0.9;

/// A rod's fixed points on a solid hold it steady, so they give way to a nearest point only if that is much closer.
constexpr double kFixedTwinReach = 0.02;

constexpr double kDeepShare = 0.5;  ///< Of two rods' radii, within which their centre lines are deep in each other.

/// Rods have crossed if the normal's cosine to the old one is under the first, within so many of their radii.
constexpr double kCrossed = -0.3, kCrossedRadii = 2;

std::pair<BodyIndex, BodyIndex> pairOf(const Meeting& meeting) { return {meeting.a.body, meeting.b.body}; }

/// By which a pair's points are sorted: along a, or along b if a is no rod.
double placeOf(double alongA, double alongB) { return alongA >= 0 ? alongA : alongB; }
double placeOf(const Meeting& meeting) { return placeOf(meeting.a.along, meeting.b.along); }

/// The nearest of one pair's meetings to where a contact was, or null.
Meeting* heirOf(const ContactRecord& old, std::span<Meeting> meetings) {
    const double place = placeOf(old.alongA, old.alongB);
    const auto middle =
        std::ranges::partition_point(meetings, [&](const Meeting& each) { return placeOf(each) < place; });
    Meeting* heir = nullptr;
    double least = HUGE_VAL;
    const auto look = [&](Meeting& each) {
        if (std::abs(placeOf(each) - place) > std::min(least, each.spacing)) return false;
        const double apart = std::abs(each.a.along - old.alongA) + std::abs(each.b.along - old.alongB);
        const bool sameSide = std::min(old.alongA, old.alongB) >= 0 || dot(each.normal, old.normal) > 0.5;
        if (sameSide && apart < std::min(least, 2 * each.spacing)) {
            least = apart;
            heir = &each;
        }
        return true;
    };
    for (auto each = middle; each != meetings.end() && look(*each);) ++each;
    for (auto each = middle; each != meetings.begin() && look(*std::prev(each));) --each;
    return heir;
}

void turnBack(Meeting& meeting, const RodSet& rods, const Vec3& oldNormal) {
    const double radiusA = rods.all[meeting.a.rod].contactRadius, radiusB = rods.all[meeting.b.rod].contactRadius;
    const double radii = radiusA + radiusB, distance = meeting.gap + radii;
    if (distance > 1e-6 * radii && (dot(meeting.normal, oldNormal) > kCrossed || distance > kCrossedRadii * radii))
        return;
    const Vec3 normal = distance > 1e-6 * radii ? -meeting.normal : oldNormal;
    meeting.a.point += radiusA * (normal - meeting.normal);
    meeting.b.point -= radiusB * (normal - meeting.normal);
    meeting.normal = normal;
    meeting.gap = -distance - radii;
}

void continuePair(const RodSet& rods, std::span<const ContactRecord> previous, std::span<Meeting> meetings) {
    // The loaded ones name their heirs first.
    for (const bool loaded : {true, false}) {
        for (const ContactRecord& old : previous) {
            Meeting* heir = (old.force != Vec3{}) == loaded ? heirOf(old, meetings) : nullptr;
            if (heir == nullptr) continue;
            if (heir->point < 0) {
                heir->point = old.point;
                heir->age = loaded ? old.age : -1;
                if (heir->a.rod >= 0 && heir->b.rod >= 0 && heir->nearest) turnBack(*heir, rods, old.normal);
            }
            if (dot(heir->normal, old.normal) > 0) heir->force += old.force;
        }
    }
    int next = previous.empty() ? 0 : previous.back().point + 1;
    for (Meeting& meeting : meetings) {
        if (meeting.point >= 0) continue;
        const bool deep =
            meeting.a.rod >= 0 && meeting.b.rod >= 0 &&
            meeting.gap < -kDeepShare * (rods.all[meeting.a.rod].contactRadius + rods.all[meeting.b.rod].contactRadius);
        if (!deep) meeting.point = next++;
    }
}

}  // namespace

void dropTwins(std::vector<Meeting>& meetings, std::vector<Meeting>& scratch) {
    using Key = std::tuple<BodyIndex, BodyIndex, double, int>;
    std::vector<Key> order(meetings.size());
    for (int i = 0; i < sizeOf(order); ++i)
        order[i] = {meetings[i].a.body, meetings[i].b.body, placeOf(meetings[i]), i};
    std::ranges::sort(order);
    const auto at = [&](int i) -> const Meeting& { return meetings[std::get<3>(order[i])]; };
    const auto rank = [&](int i) { return std::tuple(!at(i).nearest, at(i).gap, i); };
    scratch.clear();
    for (int i = 0; i < sizeOf(order); ++i) {
        const Meeting& own = at(i);
        const bool fixed = !own.nearest && std::min(own.a.rod, own.b.rod) < 0;
        const double reach = (fixed ? kFixedTwinReach : kTwinReach) * own.spacing;
        bool beaten = false;
        for (const int way : {-1, 1}) {
            for (int j = i + way; j >= 0 && j < sizeOf(order) && !beaten; j += way) {
                const Meeting& other = at(j);
                if (pairOf(other) != pairOf(own) || std::abs(placeOf(other) - placeOf(own)) > reach) break;
                beaten = std::abs(other.b.along - own.b.along) <= reach &&
                         dot(other.normal, own.normal) > kSameNormal && rank(j) < rank(i);
            }
        }
        if (!beaten) scratch.push_back(own);
    }
    meetings.swap(scratch);
}

void continueMeetings(const RodSet& rods, std::span<const ContactRecord> previous, std::vector<Meeting>& meetings) {
    auto old = previous.begin();
    for (auto first = meetings.begin(); first != meetings.end();) {
        const auto pair = pairOf(*first);
        const auto last =
            std::find_if(first, meetings.end(), [&](const Meeting& each) { return pairOf(each) != pair; });
        while (old != previous.end() && std::pair(old->a, old->b) < pair) ++old;
        const auto oldFirst = old;
        while (old != previous.end() && std::pair(old->a, old->b) == pair) ++old;
        continuePair(rods, {oldFirst, old}, {first, last});
        first = last;
    }
    std::erase_if(meetings, [](const Meeting& meeting) { return meeting.point < 0; });
}

}  // namespace jostle::rod
