// A World's settings, steps and snapshots.
#include <algorithm>

#include "engine/api/world_parts.h"
#include "engine/step.h"

#if JOSTLE_HAS_FILES
#include "engine/io/scene.h"
#endif

namespace jostle::v1 {

World::World() : parts_(std::make_unique<Parts>()) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

World World::load(const std::string& nameOrPath) {
#if JOSTLE_HAS_FILES
    return guarded([&] {
        World world;
        Scene scene = loadScene(nameOrPath);
        world.parts_->change() = {.simulation = Simulation(std::move(scene.model), scene.params),
                                  .warnings = std::move(scene.warnings)};
        return world;
    });
#else
    throw Error(nameOrPath + ": this jostle was built without scene files. See JOSTLE_FILES.");
#endif
}

const std::vector<std::string>& World::warnings() const { return parts_->read().warnings; }

Vec3 World::gravity() const { return outward(parts_->model().gravity); }
void World::setGravity(const Vec3& gravity) { parts_->apply(SetGravity{inward(gravity)}); }
double World::timeStep() const { return parts_->model().dt; }

void World::setTimeStep(double seconds) {
    if (seconds != timeStep()) parts_->apply(SetTimeStep{seconds});
}

void World::setSolver(Solver solver) {
    if (solver > Solver::Exact) throw Error("there is no such solver");
    constexpr std::array kKinds{SolverKind::Optimizer, SolverKind::Baseline, SolverKind::Exact};
    parts_->change().simulation.take(UseSolver{kKinds[static_cast<std::size_t>(solver)]});
}

void World::setParameter(std::string_view key, double value) {
    Params params = parts_->simulation().params();
    v1::setParameter(params, key, value);
    parts_->change().simulation.setParams(params);
}

void World::setThreads(int count) { parts_->threads.setCount(count); }

void World::step() {
    WorldContents& world = parts_->change();
    if (!world.pushes.empty()) world.pushes.resize(world.simulation.poses().size());
    world.blows.clear();
    world.simulation.workspace().pushes = world.pushes;
    world.simulation.workspace().blows = &world.blows;
    std::optional<BodyIndex> blownUp;
    parts_->threads.run([&] { blownUp = world.simulation.step().blownUp; });
    world.pushes.clear();
    for (auto& [key, blow] : world.blows) blow = blow / timeStep();
    std::ranges::sort(world.blows, {}, [](const auto& blow) { return blow.first; });
    if (!blownUp) return;
    const std::string& name = parts_->model().info[*blownUp].name;
    throw Error("the simulation has blown up: body " + std::to_string(*blownUp) +
                (name.empty() ? "" : " (" + name + ")") + " is beyond 1e9 m or m/s");
}

double World::time() const { return parts_->simulation().time(); }

std::vector<Contact> World::contacts() const {
    const auto& blows = parts_->read().blows;
    const std::vector<BodyInfo>& info = parts_->model().info;
    std::vector<ContactRecord> records;
    parts_->simulation().contacts(records);
    std::vector<Contact> contacts;
    auto blow = blows.begin();
    for (const ContactRecord& record : records) {
        jostle::Vec3 force = record.force;
        for (; blow != blows.end() && blow->first <= keyOf(record); ++blow) {
            if (blow->first == keyOf(record)) force += blow->second;
        }
        if ((record.gap > 0 && force == jostle::Vec3{}) || info[record.a].removed || info[record.b].removed) continue;
        contacts.push_back({BodyId{record.a}, BodyId{record.b}, record.point, outward(record.position),
                            outward(record.normal), record.gap, outward(force), record.friction});
    }
    return contacts;
}

std::optional<RayHit> World::castRay(const Vec3& origin, const Vec3& direction, double maxDistance,
                                     std::uint32_t mask) const {
    const QueryFilter filter{mask, [&](BodyIndex body) { return parts_->model().info[body].shown(); }};
    const auto hit =
        guarded([&] { return parts_->query().castRay({inward(origin), inward(direction)}, maxDistance, filter); });
    if (!hit) return std::nullopt;
    return RayHit{BodyId{hit->body}, hit->distance, outward(hit->point), outward(hit->normal)};
}

Snapshot World::save() const {
    Snapshot snapshot;
    snapshot.saved_ = std::make_shared<const WorldContents>(parts_->read());
    return snapshot;
}

void World::restore(const Snapshot& snapshot) {
    if (!snapshot.saved_) throw Error("the snapshot is empty");
    parts_->change() = WorldContents(*static_cast<const WorldContents*>(snapshot.saved_.get()));
}

}  // namespace jostle::v1
