#include "engine/rod/world/rod_contacts.h"

#include <numeric>

#include "engine/collision/piece_pairs.h"
#include "engine/math/contact_frame.h"
#include "engine/rod/world/lasting_meetings.h"
#include "engine/rod/world/rod_model.h"

namespace jostle::rod {
namespace {

constexpr int kSpansPerTask = 128;

/// A search may miss a point that is nearer by this share of the radii, if it has found another.
constexpr double kTolerance = 0.05;

/// A distance that falls less than this along a rod is at its minimum.
constexpr double kLevel = 1e-7;

/// A rod lies along another if their tangents' cosine is over the first, and their distance changes by under the
/// second.
constexpr double kAlongside = 0.9, kSlopeAlongRod = 0.2;

/// It lies along a solid if the cosine of the normals at a span's ends is over kAlongside, and it is no steeper than
/// this.
constexpr double kSlopeAlongSolid = 0.7;

constexpr double kLyingRadii = 1.5;  ///< A span whose ends are this near has a point in its middle too.

/// Two chords show that the distance falls beyond a span if it has this slope, and they are so many sagittas apart.
constexpr double kSteep = 0.45, kClearSagittas = 3;

/// The solve changes velocities, so a contact is kept if this many times its speed would close it.
constexpr double kSpeedAllowance = 1.5;

/// This many radii at an end, beyond what is buried, do not touch the end's holder.
constexpr double kFreeRadii = 2;

/// A rod leaves a flat face where its distance gets this slope. It needs a point at each such edge, or the solid would
/// rock.
constexpr double kEdgeSlope = 0.05, kEdgeRadii = 8;

constexpr double kFlat = 1 - 1e-9;  ///< The cosine between the normals of one face.
constexpr double kFar = 1e30;

double marginFor(const Outlook& outlook, double radii) {
    return std::min(outlook.margin, radii / 4) + norm(outlook.model.gravity) * outlook.h * outlook.h;
}

Distance distanceFromCylinder(const Collider& cylinder, const Vec3& point) {
    const Vec3 local = cylinder.rotation.transposedTimes(point - cylinder.position);
    const double across = std::sqrt(square(local.x) + square(local.y));
    const Vec3 outward = across > 0 ? Vec3{local.x, local.y, 0} / across : Vec3{1, 0, 0};
    const Vec3 endward{0, 0, std::copysign(1.0, local.z)};
    const double side = across - cylinder.shape.halfExtents.x, end = std::abs(local.z) - cylinder.shape.halfExtents.z;
    if (side <= 0 || end <= 0) return {std::max(side, end), cylinder.rotation * (side > end ? outward : endward)};
    const Vec3 offset = side * outward + end * endward;
    return {norm(offset), cylinder.rotation * normalized(offset)};
}

Distance distanceFrom(const Piece& piece, const Vec3& point) {
    const Collider& solid = piece.collider;
    if (solid.shape.type == ShapeType::Cylinder) return distanceFromCylinder(solid, point);
    if (solid.shape.type == ShapeType::Plane) {
        return {dot(solid.rotation.column[2], point - solid.position), solid.rotation.column[2]};
    }
    if (solid.shape.type == ShapeType::Sphere && point != solid.position) {
        return {norm(point - solid.position) - solid.shape.radius, normalized(point - solid.position)};
    }
    Touch touch;
    if (!findNearest(piece, Piece{0, {{}, point, kIdentity}}, kFar, touch)) return {kFar, {0, 0, 1}};
    const bool underField = solid.shape.type == ShapeType::HeightField && dot(touch.normal, piece.normal()) < -kFlat;
    return underField ? Distance{-touch.gap, -touch.normal} : Distance{touch.gap, touch.normal};
}

/// Whether a point's nearest on one triangle is only a seam, as it lies on or behind the face that is nearest of all.
bool isOnSeam(const Collider& surface, const Approach& at) {
    if (at.distance.value <= 0) return false;
    if (surface.shape.type == ShapeType::HeightField && dot(at.distance.normal, surface.rotation.column[2]) < 0)
        return true;
    const Collider point{{}, at.point.position, kIdentity};
    Touch nearest{.coreA = {}, .coreB = {}, .normal = {}, .gap = at.distance.value * (1 - 1e-9)};
    bool found = false;
    forPiecePairs(surface, point, {{}, at.distance.value}, [&](const Piece& triangle, const Piece& other) {
        Touch touch;
        if (!findNearest(triangle, other, nearest.gap, touch) || touch.gap >= nearest.gap) return;
        nearest = touch;
        found = true;
    });
    const Vec3 foot = at.point.position - at.distance.value * at.distance.normal;
    return found && dot(nearest.normal, foot - nearest.onA()) < 1e-6 * at.distance.value;
}

/// Where the span comes onto a flat face, for a `way` of -1, or leaves one.
std::optional<Approach> findEdge(const Span& span, const Approach& first, const Approach& last,
                                 const DistanceField& solid, double way, double radius) {
    if (slopeOf(first) >= way * kEdgeSlope || slopeOf(last) <= way * kEdgeSlope) return std::nullopt;
    const Approach edge = findSlope(span, first, last, solid, way * kEdgeSlope);
    const auto normalWithin = [&](double radii) {
        return solid(edge.point.position - way * radii * radius * edge.point.tangent).normal;
    };
    return dot(normalWithin(0.5), normalWithin(1)) > kFlat ? std::optional(edge) : std::nullopt;
}

Bounds swept(const Bounds& bounds, const Vec3& shift) {
    return merged(bounds, {bounds.low + shift, bounds.high + shift});
}

}  // namespace

void MeetingFinder::laySpans(const Outlook& outlook) {
    spans_.clear();
    stretches_.clear();
    drift_ = {};
    for (int i = 0; i < sizeOf(outlook.rods); ++i) {
        const auto& [arcs, velocities] = outlook.rods[i];
        addSpans(arcs, outlook.smooth, spans_);
        for (const Span& span : std::span(spans_).subspan(stretches_.size())) {
            const auto velocityOf = [&](double s) {
                if (velocities.empty()) return Vec3{};
                const Vec3 &start = velocities[span.element], &end = velocities[span.element + 1];
                return start + s / span.arc->length * (end - start);
            };
            stretches_.push_back({i, velocityOf(span.from), velocityOf(span.to)});
            drift_ += stretches_.back().last;
        }
    }
    drift_ = drift_ / static_cast<double>(spans_.size());

    bounds_.resize(spans_.size());
    const double time = kSpeedAllowance * outlook.h;
    for (std::size_t i = 0; i < spans_.size(); ++i) {
        const Vec3 &first = spans_[i].first.position, &last = spans_[i].last.position;
        const double radius = outlook.model.rods->all[stretches_[i].rod].contactRadius;
        bounds_[i] = grown(merged(swept({first, first}, time * (stretches_[i].first - drift_)),
                                  swept({last, last}, time * (stretches_[i].last - drift_))),
                           spans_[i].sagitta() + radius + marginFor(outlook, 2 * radius) / 2);
    }
    everySpan_.resize(spans_.size());
    std::iota(everySpan_.begin(), everySpan_.end(), 0);
    tree_.build(bounds_, everySpan_);
}

Vec3 MeetingFinder::velocityAt(int span, double s) const {
    const Stretch& stretch = stretches_[span];
    return stretch.first + (s - spans_[span].from) / spans_[span].length() * (stretch.last - stretch.first);
}

Attachment MeetingFinder::attachmentAt(const Outlook& outlook, int span, double s, const Vec3& point) const {
    const int rod = stretches_[span].rod, element = spans_[span].element;
    return {outlook.model.rods->all[rod].tip, point, rod, {element, s}, element * spans_[span].arc->length + s};
}

void MeetingFinder::meetSpans(const Outlook& outlook, int first, int second, std::vector<Meeting>& out) const {
    const Stretch &ofA = stretches_[first], &ofB = stretches_[second];
    const Rod &rodA = outlook.model.rods->all[ofA.rod], &rodB = outlook.model.rods->all[ofB.rod];
    if (ofA.rod == ofB.rod && (!rodA.selfContact || second == first + 1)) return;
    const Span &a = spans_[first], &b = spans_[second];
    const double radii = rodA.contactRadius + rodB.contactRadius, margin = marginFor(outlook, radii);
    const double time = kSpeedAllowance * outlook.h;
    const ChordGap chords = gapBetweenChords(a, b);
    const double apart = norm(chords.offset), sagittas = a.sagitta() + b.sagitta();
    const bool clear = apart > kClearSagittas * sagittas;
    const Vec3 way = clear ? chords.offset / apart : Vec3{};
    if (std::max(a.descentBeyond(chords.onA, -way), b.descentBeyond(chords.onB, way)) > kSteep) return;
    double speed = 0;
    for (const Vec3& closing :
         {ofA.first - ofB.first, ofA.first - ofB.last, ofA.last - ofB.first, ofA.last - ofB.last}) {
        speed = std::max(speed, clear ? dot(closing, way) : norm(closing));
    }
    const double reach = radii + margin + time * speed;
    if (apart - sagittas > reach) return;

    const auto consider = [&](const Span& partA, const Span& partB) {
        const std::optional<Nearest> found = nearestBetween(partA, partB, reach, kTolerance * radii, radii);
        if (!found) return;
        const Vec3 &tangentA = found->a.tangent, &tangentB = found->b.tangent;
        const Vec3 normal = found->distance > 0 ? (found->b.position - found->a.position) / found->distance
                                                : contactFrame(normalized(tangentA)).column[1];
        const double gap = found->distance - radii;
        const double closing = dot(normal, velocityAt(first, found->onA) - velocityAt(second, found->onB));
        if (gap > margin + time * std::max(closing, 0.0)) return;
        const bool whole = &partA == &a && &partB == &b;
        const double descent = std::max(a.descentBeyond(found->onA, -normal), b.descentBeyond(found->onB, normal));
        const bool nearest = whole && descent < kLevel;
        const double slope = std::max(std::abs(dot(normal, tangentA)), std::abs(dot(normal, tangentB)));
        if (!nearest && (std::abs(dot(tangentA, tangentB)) < kAlongside || slope > kSlopeAlongRod)) return;
        const Meeting meeting{
            attachmentAt(outlook, first, found->onA, found->a.position + rodA.contactRadius * normal),
            attachmentAt(outlook, second, found->onB, found->b.position - rodB.contactRadius * normal),
            normal,
            gap,
            nearest,
            std::min(a.length(), b.length())};
        const bool atRoots = std::max(meeting.a.along, meeting.b.along) < kFreeRadii * radii;
        if (!atRoots || rodA.clampBody != rodB.clampBody) out.push_back(meeting);
    };
    consider(a, b);

    // A tip that lies along the other needs a point of its own, even where the rest of its span is nearer.
    if (std::abs(dot(a.last.tangent, b.last.tangent)) < kAlongside || apart - sagittas > kLyingRadii * radii) return;
    if (a.after == Vec3{}) consider(a.lastBit(), b);
    if (b.after == Vec3{}) consider(a, b.lastBit());
}

void MeetingFinder::pairWithBodies(const Outlook& outlook) {
    const Model& model = outlook.model;
    bodyPairs_.clear();
    for (BodyIndex index = 0; index < sizeOf(model.bodies); ++index) {
        const Body& body = model.bodies[index];
        if (!model.info[index].shown() || !body.filter.accepts({})) continue;
        found_.clear();
        if (body.shape.type == ShapeType::Plane) {
            found_ = everySpan_;
        } else {
            const Pose pose = body.originPose(outlook.poses[index]);
            const Twist& velocity = outlook.velocities[index];
            const double time = kSpeedAllowance * outlook.h;
            const double arm = boundingRadius(body.shape) + norm(body.frame.position);
            const Bounds box =
                boundsOfBox(toWorld(pose, body.shape.center), toMatrix(pose.orientation), body.shape.halfExtents);
            tree_.query(
                grown(swept(box, time * (velocity.linear - drift_)),
                      body.shape.radius + outlook.margin + marginFor(outlook, 0) + time * norm(velocity.angular) * arm),
                found_);
            std::ranges::sort(found_);
        }
        for (const int span : found_) bodyPairs_.emplace_back(index, span);
    }
}

void MeetingFinder::meetBody(const Outlook& outlook, BodyIndex index, int place, std::vector<Meeting>& out) const {
    const Model& model = outlook.model;
    const Rod& rod = model.rods->all[stretches_[place].rod];
    const Span& span = spans_[place];
    const Collider whole =
        makeCollider(model.bodies[index].shape, model.bodies[index].originPose(outlook.poses[index]));
    const double radius = rod.contactRadius, margin = marginFor(outlook, 2 * radius),
                 time = kSpeedAllowance * outlook.h;
    const auto velocityOf = [&](double s, const Vec3& point) {
        return velocityAt(place, s) - pointVelocity(outlook.velocities[index], point - outlook.poses[index].position);
    };
    const double reach = radius + margin +
                         time * std::max(norm(velocityOf(span.from, span.first.position)),
                                         norm(velocityOf(span.to, span.last.position)));
    const double earliest = movesWith(model, index, rod.clampBody) ? rod.buriedRoot + kFreeRadii * radius : -1;
    const double latest = rod.pin && movesWith(model, index, rod.pin->body)
                              ? rod.filament.length - rod.buriedTip - kFreeRadii * radius
                              : kFar;

    const auto take = [&](const Approach& at, bool nearest, double spacing) {
        const auto& [distance, normal] = at.distance;
        const double closing = -dot(normal, velocityOf(at.s, at.point.position));
        if (distance - radius > margin + time * std::max(closing, 0.0)) return;
        const Attachment onRod = attachmentAt(outlook, place, at.s, at.point.position - radius * normal);
        if (onRod.along < earliest || onRod.along > latest || (isSurface(whole.shape) && isOnSeam(whole, at))) return;
        const Attachment onBody{index, at.point.position - distance * normal};
        const bool bodyFirst = index < rod.tip;
        out.push_back({bodyFirst ? onBody : onRod, bodyFirst ? onRod : onBody, bodyFirst ? normal : -normal,
                       distance - radius, nearest, spacing});
    };
    const auto meetPiece = [&](const Piece& piece, const Piece& /*ball*/) {
        const DistanceField field = [&piece](const Vec3& point) { return distanceFrom(piece, point); };
        const Approach first = approachAt(span, span.from, field), last = approachAt(span, span.to, field);
        if (const auto inside = nearestInside(span, first, last, field, reach, kTolerance * radius))
            take(*inside, true, span.length());
        const ShapeType type = piece.collider.shape.type;
        const bool hasFaces = type == ShapeType::Box || type == ShapeType::Hull || type == ShapeType::Cylinder;
        const bool near = std::min(first.distance.value, last.distance.value) < reach + span.length() / 2;
        for (const double way : {-1, 1}) {
            const auto edge = hasFaces && near ? findEdge(span, first, last, field, way, radius) : std::nullopt;
            if (edge) take(*edge, false, std::min(kEdgeRadii * radius, span.length()));
        }
        const bool alongside = dot(first.distance.normal, last.distance.normal) > kAlongside;
        // Tension would straighten a span between its ends faster than a nearest point could be found there.
        if (alongside && std::max(first.distance.value, last.distance.value) < kLyingRadii * radius + span.sagitta()) {
            take(approachAt(span, (span.from + span.to) / 2, field), false, span.length() / 2);
        }
        for (const Approach* end : {&first, &last}) {
            const double slope = slopeOf(*end);
            const bool onFace = piece.isTriangle() && std::abs(dot(end->distance.normal, piece.normal())) > kFlat;
            const bool nearest =
                (end == &first ? -slope : slope) < kLevel && span.descentBeyond(end->s, end->distance.normal) < kLevel;
            if (nearest || ((alongside || onFace) && std::abs(slope) < kSlopeAlongSolid))
                take(*end, nearest, span.length());
        }
    };
    ShapeView ball;
    ball.radius = span.length() / 2;
    forPiecePairs(whole, {ball, 0.5 * (span.first.position + span.last.position), kIdentity}, {{}, reach}, meetPiece);
}

void MeetingFinder::find(const Outlook& outlook, std::vector<Meeting>& out) {
    laySpans(outlook);
    collector_.collect(sizeOf(spans_), kSpansPerTask, out, [&](int begin, int end, std::vector<Meeting>& meetings) {
        std::vector<int> near;
        for (int first = begin; first < end; ++first) {
            near.clear();
            tree_.query(bounds_[first], near);
            std::erase_if(near, [&](int second) { return second <= first; });
            std::ranges::sort(near);
            for (const int second : near) meetSpans(outlook, first, second, meetings);
        }
    });
    pairWithBodies(outlook);
    collector_.collect(sizeOf(bodyPairs_), 4 * kSpansPerTask, ofBodies_,
                       [&](int begin, int end, std::vector<Meeting>& meetings) {
                           for (int i = begin; i < end; ++i) {
                               meetBody(outlook, bodyPairs_[i].first, bodyPairs_[i].second, meetings);
                           }
                       });
    out.insert(out.end(), ofBodies_.begin(), ofBodies_.end());
    dropTwins(out, ofBodies_);
    continueMeetings(*outlook.model.rods, outlook.previous, out);
}

}  // namespace jostle::rod
