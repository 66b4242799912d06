#include "gpu/pipeline/model_copy.h"

#include <algorithm>
#include <numeric>

#include "engine/collision/piece.h"
#include "engine/control/resistance.h"
#include "engine/crowd/door.h"
#include "engine/solver/effort_rules.h"
#include "engine/solver/joints/parts.h"
#include "gpu/pipeline/geometry_copy.h"

namespace jostle::gpu {
namespace {

/// The device solves those that hold a moving body and touch no tree.
bool solvesJoint(const Problem& problem, const Joint& joint) {
    return (problem.moves(joint.a) || problem.moves(joint.b)) && !problem.inTree(joint.a) && !problem.inTree(joint.b);
}

std::vector<Traits> traitsOf(const Model& model, const Problem& problem) {
    std::vector<Traits> traits(model.bodies.size());
    for (BodyIndex i = 0; i < sizeOf(traits); ++i) {
        traits[i] = {problem.inTree(i), model.crowd && model.crowd->personOf(i) >= 0, false, model.info[i].carrier};
    }
    for (const Joint& joint : model.joints) {
        for (const BodyIndex body : {joint.a, joint.b}) {
            if (body != kWorld) traits[body].jointed = true;
        }
    }
    return traits;
}

}  // namespace

void ModelCopy::loadBodies(Heap& heap, const Model& model, Fixtures& fixtures) {
    std::vector<Body> bodies = model.bodies;
    std::vector<int> segments, planes;
    for (BodyIndex i = 0; i < sizeOf(bodies); ++i) {
        segments.push_back(bodies[i].moves() ? i + 1 : 0);
        if (bodies[i].shape.type == ShapeType::Plane) planes.push_back(i);
        fixtures.composites |= isComposite(bodies[i].shape);
    }
    fixtures.severalGrounds = std::ranges::count(segments, 0) > 1;
    fixtures.segments = segments_.assign(heap, segments);
    fixtures.planes = planes_.assign(heap, planes);
    moveGeometry(heap, bodies, geometry_);
    fixtures.bodies = bodies_.assign(heap, bodies);

    std::vector<BodyPair> barred;
    barred.reserve(model.excludedPairs.size() + model.joints.size());
    for (const auto& [a, b] : model.excludedPairs) barred.push_back(ordered(a, b));
    for (const Joint& joint : model.joints) barred.push_back(ordered(joint.a, joint.b));
    std::ranges::sort(barred);
    fixtures.barredPairs = barredPairs_.assign(heap, barred);
}

void ModelCopy::loadSurfaces(Heap& heap, const Model& model, Fixtures& fixtures) {
    std::vector<Surface> own;
    std::vector<BodyPair> special;
    for (int a = 0; a < sizeOf(model.materials); ++a) {
        own.push_back(ownSurfaceOf(model.materials[a]));
        for (int b = 0; b < sizeOf(model.materials) && !model.materials[a].preset.empty(); ++b)
            special.push_back(ordered(a, b));
    }
    for (const MaterialPair& pair : model.materialPairs) special.push_back(ordered(pair.a, pair.b));
    std::ranges::sort(special);
    special.erase(std::ranges::unique(special).begin(), special.end());
    std::vector<SurfaceException> exceptions;
    exceptions.reserve(special.size());
    for (const BodyPair pair : special) exceptions.push_back({pair, model.surfaceOf(pair.a, pair.b)});

    const auto bounces = [](const Surface& surface) { return surface.restitution > 0; };
    fixtures.bouncy =
        std::ranges::any_of(own, bounces) || std::ranges::any_of(exceptions, bounces, &SurfaceException::surface);
    fixtures.resists = anyResistance(model);
    fixtures.hasLaws = usesPresets(model);
    fixtures.ownSurfaces = ownSurfaces_.assign(heap, own);
    fixtures.exceptions = exceptions_.assign(heap, exceptions);
}

void ModelCopy::loadJoints(Heap& heap, const Model& model, const Problem& onHost, Fixtures& fixtures) {
    std::vector<BodyPair> ties;
    for (const Tree& tree : onHost.forest->trees()) {
        for (const TreeLink& link : tree.links) ties.push_back({tree.links[0].body, link.body});
    }
    const int ground = onHost.nodeCount();
    DisjointSets sets;
    sets.reset(ground + 1);
    const auto setOf = [&](BodyIndex body) { return sets.rootOf(onHost.moves(body) ? body : ground); };
    std::vector<LinkSource> links;
    for (int index = 0; index < sizeOf(model.joints); ++index) {
        const Joint& joint = model.joints[index];
        ties.push_back({joint.a, joint.b});
        if (!solvesJoint(onHost, joint)) continue;
        const bool closesLoop = setOf(joint.a) == setOf(joint.b);
        sets.join(setOf(joint.a), setOf(joint.b));
        const auto parts = partsOf(joint);
        for (int part = 0; part < kMaxJointParts; ++part) {
            if (parts[part] == JointPart::None || parts[part] == JointPart::Coupling) continue;
            links.push_back(
                {joint.a, joint.b, LinkSource::Kind::Joint, index, part, leverOf(onHost, joint), 0, 0, closesLoop});
        }
    }
    const auto ownerOf = [&](const LinkSource& link) { return onHost.moves(link.a) ? link.a : link.b; };
    std::ranges::stable_sort(links, {}, ownerOf);
    std::vector<int> starts(links.empty() ? 0 : ground + 1);
    for (const LinkSource& link : links) ++starts[ownerOf(link) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    fixtures.ties = ties_.assign(heap, ties);
    fixtures.jointLinks = jointLinks_.assign(heap, links);
    fixtures.jointLinkStarts = jointLinkStarts_.assign(heap, starts);
}

void ModelCopy::loadMechanisms(Heap& heap, const Problem& onHost, Fixtures& fixtures) {
    struct End {
        BodyIndex body, other;
        Lever lever;
    };
    std::vector<End> ends;
    DisjointSets sets;
    sets.reset(onHost.nodeCount());
    for (int index = 0; index < sizeOf(onHost.joints); ++index) {
        const Joint& joint = onHost.joints[index];
        if (!solvesJoint(onHost, joint)) continue;
        if (onHost.moves(joint.a)) ends.push_back({joint.a, joint.b, {index, leverPerForce(joint.anchorA)}});
        if (onHost.moves(joint.b)) ends.push_back({joint.b, joint.a, {index, leverPerForce(joint.anchorB)}});
        if (onHost.moves(joint.a) && onHost.moves(joint.b)) sets.join(joint.a, joint.b);
    }
    std::ranges::stable_sort(ends, {}, [&](const End& end) { return std::pair(sets.rootOf(end.body), end.body); });

    std::vector<Member> members;
    std::vector<Lever> levers;
    for (auto end = ends.begin(); end != ends.end();) {
        const int begin = sizeOf(members), root = sets.rootOf(end->body);
        std::optional<BodyIndex> anchor;
        for (; end != ends.end() && sets.rootOf(end->body) == root; ++end) {
            if (members.empty() || members.back().body != end->body)
                members.push_back({end->body, begin, 0, sizeOf(levers)});
            ++members.back().leverCount;
            levers.push_back(end->lever);
            if (!anchor && !onHost.moves(end->other)) anchor = end->other;
        }
        for (Member& member : std::span(members).subspan(begin)) {
            member.end = sizeOf(members);
            member.anchored = anchor.has_value();
            member.anchor = anchor.value_or(kWorld);
        }
        fixtures.largestMechanism = std::max(fixtures.largestMechanism, sizeOf(members) - begin);
    }
    fixtures.members = members_.assign(heap, members);
    fixtures.levers = levers_.assign(heap, levers);
}

void ModelCopy::loadCrowd(Heap& heap, const Crowd& crowd, CrowdArrays& arrays) {
    arrays.floor = crowd.ways->grid();
    arrays.cells = crowd::neighbourCellsOf(*crowd.plan);
    arrays.leafGoal = crowd::leafAt(1, crowd.settings.doorWidth).center.y;
    std::vector<Vec3f> directions;
    for (int group = 0; group < sizeOf(crowd.plan->routes); ++group) {
        directions.insert(directions.end(), crowd.ways->directions(group),
                          crowd.ways->directions(group) + arrays.floor.size());
    }
    arrays.directions = directions_.assign(heap, directions);
    arrays.clearances = clearances_.assign(heap, std::span(crowd.ways->clearances(), arrays.floor.size()));
    arrays.people = people_.assign(heap, crowd.people);
    arrays.leaves = leaves_.assign(heap, crowd.leaves);
}

void ModelCopy::load(Heap& heap, const Model& model, World& world) {
    std::vector<Inertia> inertias;
    inertias.reserve(model.bodies.size());
    for (const Body& body : model.bodies) inertias.push_back({body.mass, body.inertia});
    Forest forest;
    forest.find(model.joints, inertias);
    Problem onHost;
    onHost.inertias = inertias;
    onHost.joints = model.joints;
    onHost.forest = &forest;

    world.fixtures = {};
    world.crowd = {};
    loadBodies(heap, model, world.fixtures);
    loadSurfaces(heap, model, world.fixtures);
    loadJoints(heap, model, onHost, world.fixtures);
    loadMechanisms(heap, onHost, world.fixtures);
    if (model.crowd) loadCrowd(heap, *model.crowd, world.crowd);
    world.fixtures.traits = traits_.assign(heap, traitsOf(model, onHost));
    world.problem.dt = model.dt;
    world.problem.gravity = model.gravity;
    world.problem.inertias = inertias_.assign(heap, inertias);
    world.problem.joints = joints_.assign(heap, model.joints);
}

}  // namespace jostle::gpu
