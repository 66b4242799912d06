#include "engine/io/crowd/population.h"

#include <algorithm>
#include <string>

#include "engine/base/parallel.h"
#include "engine/base/require.h"
#include "engine/crowd/cell_sort.h"
#include "engine/crowd/door.h"
#include "engine/crowd/noise.h"
#include "engine/crowd/terrain.h"
#include "engine/crowd/way_finding.h"

namespace jostle::crowd {
namespace {

constexpr double kMeanMass = 75, kMassSpread = 25;        ///< [kg]
constexpr double kMeanHeight = 1.73, kMeanRadius = 0.21;  ///< [m]
constexpr double kPaceSpread = 0.36;                      ///< Its standard deviation is a third of this.
constexpr double kStartGap = 0.001, kGapSought = 0.02;    ///< [m]
constexpr double kLongestShift = 0.02;  ///< By one neighbour, or several would shove a person through a wall [m].
constexpr int kMostTries = 1000, kMostRounds = 3000;
constexpr const char* kNoRoom = "the scene's own bodies leave the crowd no room, or no way to its goal";

struct Draft {
    Vec3 place;
    double mass = 0, height = 0, radius = 0;
    float pace = 1;
    int group = 0;
};

Draft drawPerson(std::uint64_t key, int group) {
    const double build = (draw(key, 0) + draw(key, 1)) / 2;
    const double mass = kMeanMass + kMassSpread * build, height = kMeanHeight + 0.13 * build + 0.07 * draw(key, 2);
    const double radius = kMeanRadius * std::sqrt(mass / kMeanMass * kMeanHeight / height);  // All are equally dense.
    const double pace = 1 + kPaceSpread * (draw(key, 3) + draw(key, 4) + draw(key, 5)) / 3;
    return {{}, mass, height, radius, static_cast<float>(pace), group};
}

bool hasWay(const Crowd& crowd, const Draft& person) {
    return crowd.ways->directionAt(person.group, cast<float>(person.place)) != Vec3f{};
}

/// Evenly over each patch, but still overlapping.
std::vector<Draft> scatter(const Crowd& crowd) {
    const Ways& ways = *crowd.ways;
    std::vector<Draft> people;
    double share = 0;
    std::uint64_t key = keyOf(crowd.settings.seed, 3);
    for (const Patch& patch : crowd.plan->patches) {
        share += patch.share;
        key = keyOf(key, 0);
        double u = (1 + draw(key, 1)) / 2, v = (1 + draw(key, 2)) / 2;
        while (sizeOf(people) < std::lround(share * crowd.settings.count)) {
            Draft& person = people.emplace_back(drawPerson(keyOf(key, people.size() + 3), patch.group));
            for (int tries = 0;; ++tries) {
                require(tries < kMostTries, kNoRoom);
                // Steps by the plastic number's powers leave no clumps.
                u = std::fmod(u + 0.7548776662466927, 1.0);
                v = std::fmod(v + 0.5698402909980532, 1.0);
                person.place = patch.at(u, v);
                const float clearance = ways.grid().interpolate(ways.clearances(), cast<float>(person.place));
                if (clearance > person.radius / 2 && hasWay(crowd, person)) break;
            }
        }
    }
    return people;
}

/// Moves people out of each other and of the obstacles, once. Returns whether all were clear already.
bool makeRoom(const Grid& grid, std::span<const Obstacle> obstacles, double sought, std::vector<Draft>& people) {
    const CellSort<int> sorted(
        grid, sizeOf(people), [&](int i) { return cast<float>(people[i].place); }, [](int i) { return i; });
    const auto forNear = [&](const Vec3& place, double reach, const auto& visit) {
        grid.forRunsNear(cast<float>(place), static_cast<float>(reach + kLargestRadius + sought),
                         [&](int first, int last) {
                             for (int i = sorted.starts[first]; i < sorted.starts[last + 1]; ++i) {
                                 visit(people[sorted.items[i]]);
                             }
                         });
    };
    bool clear = true;
    const auto shiftFor = [&](double gap) {
        if (gap >= kStartGap) return 0.0;
        clear = false;
        return sought - gap;
    };
    for (Draft& person : people) {
        forNear(person.place, person.radius, [&](Draft& other) {
            if (&other <= &person) return;
            const Vec3 offset = other.place - person.place + Vec3{1e-9, 0, 0};
            const double length = shiftFor(norm(offset) - person.radius - other.radius) / 2;
            const Vec3 shift = std::min(length, kLongestShift) * normalized(offset);
            other.place += shift;
            person.place -= shift;
        });
    }
    for (const Obstacle& obstacle : obstacles) {
        forNear(obstacle.center, obstacle.reach(), [&](Draft& person) {
            const auto [distance, away] = obstacle.nearestTo(person.place);
            person.place += shiftFor(distance - person.radius) * away;
        });
    }
    return clear;
}

}  // namespace

void addPeople(Crowd& crowd, std::span<const Obstacle> loose, Model& model) {
    const FloorPlan& plan = *crowd.plan;
    std::vector<Obstacle> obstacles = plan.obstacles;
    obstacles.insert(obstacles.end(), loose.begin(), loose.end());
    if (plan.hasDoor) {
        for (const double sign : {-1.0, 1.0}) obstacles.push_back(leafAt(sign, crowd.settings.doorWidth));
    }
    std::vector<Draft> people = scatter(crowd);
    const Grid grid = Grid::over(plan.low, plan.high, 2 * kLargestRadius);
    // A wide gap is quick where there is room, but a dense crowd fits only with a narrow one.
    const auto gapIn = [](int round) { return 2 * kStartGap + kGapSought / (1 + round / 50.0); };
    for (int round = 0; !makeRoom(grid, obstacles, gapIn(round), people); ++round) {
        require(round < kMostRounds, kNoRoom);
    }

    const Shape ground = model.bodies[crowd.ground].shape;
    const Pose groundPose = model.info[crowd.ground].initialPose;
    for (const Draft& person : people) {
        require(hasWay(crowd, person), kNoRoom);
        const double length = person.height - 2 * person.radius;
        const double sole = restingHeight(ground, groundPose, person.place, person.radius).value();
        const BodyIndex body = model.addBody({"crowd.person" + std::to_string(crowd.people.size()),
                                              Shape::capsule(person.radius, length),
                                              person.mass,
                                              crowd.personMaterial,
                                              {person.place + Vec3{0, 0, sole + length / 2}, {}},
                                              {},
                                              std::nullopt});
        crowd.people.push_back({body, person.group, person.pace});
    }
}

}  // namespace jostle::crowd
