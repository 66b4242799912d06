#include "engine/rod/world/rod_model.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/collision/shape_distance.h"
#include "engine/control/waking.h"
#include "engine/model/body_frames.h"
#include "engine/model/checks.h"

namespace jostle {
namespace {

constexpr double kMostKnots = 1e7;

/// A rod counts as buried where this share of its radius would still touch, and is looked at in this many places.
constexpr double kBuriedShare = 0.9;
constexpr int kBuriedPlaces = 500;

void checkHolder(BodyIndex body, const Model& model) {
    if (body == kWorld) return;
    require(body >= 0 && body < sizeOf(model.bodies) && !model.info[body].removed, "the body does not exist");
    require(model.info[body].rod < 0, "a rod cannot be held by another's tip; hold both by a small body");
}

Pose poseOf(const rod::Section& section) { return {section.position, toQuat(section.axes)}; }

/// How far from one of its ends the rod starts inside what moves with that end's holder [m].
double buriedLength(const Rod& rod, std::span<const rod::Arc> arcs, const Model& model,
                    std::span<const BodyIndex> solids, bool fromTip) {
    const double length = rod.filament.length;
    const Shape ball = Shape::sphere(kBuriedShare * rod.contactRadius);
    const BodyIndex holder = fromTip ? rod.pin->body : rod.clampBody;
    for (int place = 0; place < kBuriedPlaces; ++place) {
        const double along = length * place / kBuriedPlaces;
        const rod::Site site = rod::siteAt(rod.filament, fromTip ? length - along : along);
        const Pose at{arcs[site.element].pointAt(site.s).position, {}};
        const auto holds = [&](BodyIndex index) {
            const Body& body = model.bodies[index];
            return movesWith(model, index, holder) && body.shape.type != ShapeType::Plane &&
                   distanceBetween(body.shape, body.originPose(model.info[index].initialPose), ball, at, 0);
        };
        if (std::ranges::none_of(solids, holds)) return along;
    }
    return length;
}

void checkKept(const Rod& was, const Rod& is) {
    require(was.filament.element == is.filament.element && was.filament.elements == is.filament.elements &&
                was.filament.planar == is.filament.planar && was.clampBody == is.clampBody && was.name == is.name,
            "a rod cannot change its name, its elements or the body of its clamp");
}

Twist twistAt(BodyIndex body, const Pose& pose, const Twist& velocity, const Vec3& point) {
    return body == kWorld ? Twist{} : Twist{pointVelocity(velocity, point - pose.position), velocity.angular};
}

}  // namespace

void checkRod(const Rod& rod, const Model& model) {
    rod::check(rod.filament);
    rod::checkCurvatures(rod.filament, rod.initial);
    checkHolder(rod.clampBody, model);
    checkedPose(rod.clamp);
    if (rod.pin) checkHolder(rod.pin->body, model);
    require(!rod.pin || isInRange(rod.pin->anchor), "the pin's anchor must be finite, and within 1e12 m");
    require(rod.material >= 0 && rod.material < sizeOf(model.materials), "the material does not exist");
    require(rod.contactRadius > 0 && std::isfinite(rod.contactRadius), "a rod's contact radius must be positive");
    require(isInRange(Vec3{rod.filament.length, rod.filament.radiusY, rod.filament.radiusZ}) &&
                isInRange(rod.contactRadius),
            "a rod's length and radii must be at most 1e12 m");
    require(rod.fibres >= 0 && rod.fibres <= kMostFibres, "a guide stands for at most 1,000 fibres");
}

void setRods(Model& model, RodSet rods) {
    const std::shared_ptr<const RodSet> held = model.rods;
    const std::span<const Rod> old = rodsOf(model);
    require(rods.all.size() >= old.size(), "rods cannot be removed");
    double allKnots = 0;
    for (std::size_t i = 0; i < rods.all.size(); ++i) {
        checkRod(rods.all[i], model);
        if (i < old.size()) checkKept(old[i], rods.all[i]);
        allKnots += rods.all[i].filament.knots();
    }
    require(allKnots <= kMostKnots, "the rods have over ten million elements");

    std::vector<BodyIndex> solids;
    for (BodyIndex i = 0; i < sizeOf(model.bodies); ++i) {
        if (model.info[i].shown()) solids.push_back(i);
    }
    const std::vector<Pose> poses = initialPoses(model);
    std::vector<rod::Arc> arcs;
    for (int i = 0, knots = 0, points = 0; i < sizeOf(rods.all); ++i) {
        Rod& rod = rods.all[i];
        rod.clamp = checkedPose(rod.clamp);
        rod.firstKnot = knots;
        rod.firstPoint = points;
        knots += rod.filament.knots();
        points += rod.filament.points();
        rod::layArcs(rod.filament, rod.clampAt(poses), rod.initial, arcs);
        rod.buriedRoot = buriedLength(rod, arcs, model, solids, false);
        rod.buriedTip = rod.pin ? buriedLength(rod, arcs, model, solids, true) : 0;

        BodySpec tip{rod.name + ".tip", Shape::sphere(rod.contactRadius), 0, rod.material, {}, {}, rod.color};
        tip.kinematic = true;
        tip.filter = {0, 0};
        rod.tip = i < sizeOf(old) ? old[i].tip : model.addBody(tip);
        model.info[rod.tip].rod = i;
        model.bodies[rod.tip].material = rod.material;
    }
    model.rods = rods.all.empty() ? nullptr : std::make_shared<const RodSet>(std::move(rods));
    placeInitialTips(model);
}

void placeInitialTips(Model& model) {
    if (!model.rods) return;
    const std::vector<Pose> poses = initialPoses(model);
    std::vector<rod::Arc> arcs;
    for (const Rod& rod : rodsOf(model)) {
        BodyInfo& tip = model.info[rod.tip];
        const BodyIndex body = std::max(rod.clampBody, 0);
        tip.initialPose = poseOf(rod::layArcs(rod.filament, rod.clampAt(poses), rod.initial, arcs));
        tip.initialVelocity =
            twistAt(rod.clampBody, poses[body], model.info[body].initialVelocity, tip.initialPose.position);
    }
}

RodPin pinAtTip(const Rod& rod, const Model& model, BodyIndex body) {
    const Pose clamp = rod.clampBody == kWorld ? rod.clamp : model.info[rod.clampBody].initialPose * rod.clamp;
    std::vector<rod::Arc> arcs;
    const Vec3 tip = rod::layArcs(rod.filament, clamp, rod.initial, arcs).position;
    return {body, body == kWorld ? tip : toBody(model.info[body].initialPose, tip)};
}

bool movesWith(const Model& model, BodyIndex body, BodyIndex holder) {
    return body == holder || (model.bodies[body].isStatic() && (holder == kWorld || model.bodies[holder].isStatic()));
}

void extendRods(const Model& model, State& state) {
    RodState& rods = state.rods;
    std::vector<rod::Arc> arcs;
    for (const Rod& rod : rodsOf(model)) {
        const bool added = rod.firstKnot == sizeOf(rods.curvatures);
        if (added) rods.curvatures.insert(rods.curvatures.end(), rod.initial.begin(), rod.initial.end());
        const rod::Section tip =
            rod::layArcs(rod.filament, rod.clampAt(state.poses), rod.knotsIn(rods.curvatures), arcs);
        placeTip(tip, state.poses[rod.tip]);
        if (!added) continue;
        const BodyIndex body = std::max(rod.clampBody, 0);
        const auto carried = [&](const Vec3& point) {
            return twistAt(rod.clampBody, state.poses[body], state.velocities[body], point);
        };
        for (const rod::Arc& arc : arcs) {
            for (const rod::GaussPoint& point : rod::gaussPointsOf(rod.filament)) {
                const rod::CurvePoint at = arc.pointAt(point.place * arc.length);
                rods.velocities.push_back(carried(at.position).linear);
                rods.spins.push_back(dot(carried(at.position).angular, at.tangent));
            }
        }
        rods.clampVelocities.push_back(carried(arcs[0].start.position));
        state.velocities[rod.tip] = carried(tip.position);
    }
    rods.sectionForces.resize(rods.curvatures.size());
    rods.loads.resize(rodsOf(model).size());
    rods.endForces.resize(rods.loads.size());
}

void placeTip(const rod::Section& tip, Pose& pose) {
    // Of the two quaternions for an orientation, it keeps the one that it has come to.
    const Quat turn = toQuat(tip.axes);
    const double sign = (turn * conjugate(pose.orientation)).w < 0 ? -1 : 1;
    pose = {tip.position, {sign * turn.w, sign * turn.v}};
}

void wakeForRods(const Model& model, State& state) {
    const auto rouse = [&](BodyIndex body) {
        if (body != kWorld && model.bodies[body].moves()) wake(model, state, body);
    };
    for (const Rod& rod : rodsOf(model)) {
        rouse(rod.clampBody);
        if (rod.pin) rouse(rod.pin->body);
    }
    for (const ContactRecord& contact : state.rods.contacts) {
        rouse(contact.a);
        rouse(contact.b);
    }
}

RodEnergy rodEnergy(const Model& model, std::span<const Pose> poses, const RodMotion& motion) {
    RodEnergy sum;
    std::vector<rod::Arc> arcs;
    for (const Rod& rod : rodsOf(model)) {
        const std::span<const Vec3> curvatures = rod.knotsIn(motion.curvatures);
        rod::layArcs(rod.filament, rod.clampAt(poses), curvatures, arcs);
        sum.kinetic += rod::kineticEnergy(rod.filament, rod.pointsIn(motion.velocities), rod.pointsIn(motion.spins));
        sum.potential += rod::potentialEnergy(rod.filament, curvatures, arcs, model.gravity);
        sum.mass += rod.filament.mass();
        sum.elastic += rod::elasticEnergy(rod.filament, curvatures);
    }
    return sum;
}

}  // namespace jostle
