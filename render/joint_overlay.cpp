#include "render/joint_overlay.h"

#include <algorithm>
#include <array>

#include "engine/model/robot.h"
#include "render/pen.h"

namespace jostle::render {
namespace {

// A joint's sign is as large as its smaller body, within these sizes [px].
constexpr double kSmallestSign = 14, kLargestSign = 24, kChosenSign = 44;

const Vec3f kGuideColor = colorFromHex(0xA7B0BE);

/// A vector at right angles to `axis`, which is of unit length.
Vec3 across(const Vec3& axis) {
    return normalized(cross(axis, std::abs(axis.z) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0}));
}

/// One joint's sign, `size` metres in radius.
class Sign {
public:
    Sign(const Pen& pen, const Joint& joint, const JointReading& reading, double size)
        : pen_(pen),
          drive_(joint.drive),
          a_(reading.frameA),
          b_(reading.frameB),
          position_(reading.position),
          size_(size) {}

    /// `towards` is a point on body b, at which the needle points.
    void hinge(const Vec3& towards) const {
        const Vec3 arm_B = toBody(b_, towards);
        const double phase = std::hypot(arm_B.y, arm_B.z) > 0.05 * size_ ? std::atan2(arm_B.z, arm_B.y) : 0;
        const auto at = [&](double angle, double radius) { return onDial(phase + angle, radius); };
        pen_.line(toWorld(a_, {-size_, 0, 0}), toWorld(a_, {size_, 0, 0}), kJointColor, 2.5F);
        // Most hinges have nothing to read off a dial, and a full one on each would hide the machine.
        const bool dial = drive_.limits.any() || drive_.spring.stiffness > 0 || drive_.motor.mode != MotorMode::Off;
        pen_.curve(24, [&](double t) { return at(2 * kPi * t, dial ? 1 : 0.4); }, kGuideColor, 1.3F);
        limitArc(phase, 1);
        if (drive_.spring.stiffness > 0) {
            const double rest = drive_.spring.rest, wound = 4 * kPi + std::clamp(position_.x - rest, -2 * kPi, 2 * kPi);
            pen_.curve(40, [&](double t) { return at(rest + wound * t, 0.15 + 0.55 * t); }, kSpringColor, 1.3F);
        }
        if (dial) pen_.line(a_.position, at(position_.x, 1), kJointColor, 1.6F);
        if (drive_.motor.mode == MotorMode::Position) {
            pen_.dot(at(drive_.motor.target.x, 1), kMotorColor, 7);
        } else if (drive_.motor.mode != MotorMode::Off) {
            const double way = std::copysign(1.0, drive_.motor.target.x);
            pen_.curve(8, [&](double t) { return at(way * 1.2 * t, 1.3); }, kMotorColor, 2);
            if (drive_.motor.target.x != 0) arrowhead(at(way * 1.2, 1.3), at(way * 0.95, 1.3), a_.position);
        }
    }

    void ball() const {
        if (drive_.swingLimit < kPi) {
            const auto rim = [&](double t) {
                const double out = std::sin(drive_.swingLimit), angle = 2 * kPi * t;
                return toWorld(
                    a_, 1.5 * size_ * Vec3{std::cos(drive_.swingLimit), out * std::cos(angle), out * std::sin(angle)});
            };
            for (const double t : {0.0, 0.25, 0.5, 0.75}) pen_.line(a_.position, rim(t), kLimitColor, 1);
            pen_.curve(28, rim, kLimitColor, 2);
        }
        if (drive_.any()) {
            pen_.line(b_.position, toWorld(b_, {1.5 * size_, 0, 0}), kJointColor, 1.6F);
        }
        if (drive_.limits.any()) {
            limitArc(0, 0.6);
            pen_.line(b_.position, toWorld(b_, {0, 0.6 * size_, 0}), kJointColor, 1.3F);
        }
        if (drive_.motor.mode == MotorMode::Position) {
            pen_.dot(toWorld(a_, rotate(fromRotationVector(drive_.motor.target), {1.5 * size_, 0, 0})), kMotorColor, 7);
        }
    }

    /// An end without a limit runs on a little beyond both the start and the body.
    void slider() const {
        const auto at = [&](double travel) { return toWorld(a_, {travel, 0, 0}); };
        const auto [low, high] = drive_.limits;
        const double from = low > -HUGE_VAL ? low : std::min({position_.x, high, 0.0}) - 2 * size_;
        const double to = high < HUGE_VAL ? high : std::max({position_.x, low, 0.0}) + 2 * size_;
        pen_.line(at(from), at(to), drive_.limits.any() ? kLimitColor : kJointColor, 2);
        for (const double stop : {low, high}) {
            if (std::isfinite(stop)) square({at(stop), a_.orientation}, 0.3, kLimitColor);
        }
        if (drive_.spring.stiffness > 0) coil(at(low > -HUGE_VAL ? low : from - 2 * size_), at(position_.x));
        square(b_, 0.42, kJointColor);
        if (drive_.motor.mode == MotorMode::Position) {
            pen_.dot(at(drive_.motor.target.x), kMotorColor, 7);
        } else if (drive_.motor.mode != MotorMode::Off && drive_.motor.target.x != 0) {
            const double way = std::copysign(size_, drive_.motor.target.x);
            const Vec3 tip = at(position_.x + 1.3 * way);
            pen_.line(at(position_.x), tip, kMotorColor, 2);
            arrowhead(tip, at(position_.x + 0.95 * way), tip + rotate(a_.orientation, {0, 1, 0}));
        }
    }

    /// Two squares that cross, as on a weld.
    void fixed() const {
        square(a_, 0.3, kJointColor);
        square({b_.position, b_.orientation * fromRotationVector({0, 0, kPi / 2})}, 0.3, kJointColor);
    }

    void distance(const Vec3& gravity) const {
        const Vec3 &from = a_.position, &to = b_.position;
        const double length = position_.x;
        if (!drive_.any()) {
            pen_.line(from, to, kJointColor, 3);
        } else if (drive_.spring.stiffness > 0) {
            coil(from, to);
        } else if (drive_.motor.mode != MotorMode::Off || drive_.limits.high == HUGE_VAL || drive_.limits.low > 0) {
            // A tube with a rod that slides in it.
            pen_.line(from, to, kJointColor, 1.8F);
            pen_.line(from, 0.5 * (from + to), drive_.motor.mode != MotorMode::Off ? kMotorColor : kLimitColor, 5);
        } else {
            // A parabola whose length is near the rope's, whether it is almost taut or hangs double.
            const double slack = std::max(drive_.limits.high - length, 0.0);
            const Vec3 down = squaredNorm(gravity) > 0 ? normalized(gravity) : Vec3{0, 0, -1};
            const Vec3 sag = std::sqrt(slack * (0.375 * length + 0.25 * slack)) * down;
            pen_.curve(20, [&](double t) { return from + t * (to - from) + 4 * t * (1 - t) * sag; }, kRopeColor, 2.2F);
        }
    }

private:
    /// In the plane across a's axis. `radius` is in sizes.
    [[nodiscard]] Vec3 onDial(double angle, double radius) const {
        return toWorld(a_, radius * size_ * Vec3{0, std::cos(angle), std::sin(angle)});
    }

    void limitArc(double phase, double radius) const {
        const auto [low, high] = drive_.limits;
        if (!drive_.limits.any()) return;
        const double from = low > -HUGE_VAL ? low : high - kPi / 2;
        const double span = high < HUGE_VAL ? std::min(high - from, 2 * kPi) : kPi / 2;
        pen_.curve(24, [&](double t) { return onDial(phase + from + t * span, radius); }, kLimitColor, 3);
        for (const double stop : {low, high}) {
            if (!std::isfinite(stop)) continue;
            pen_.line(onDial(phase + stop, 0.75 * radius), onDial(phase + stop, 1.25 * radius), kLimitColor, 2);
        }
    }

    /// Across the frame's x axis. `half` is in sizes.
    void square(const Pose& frame, double half, const Vec3f& color) const {
        const auto corner = [&](double t) {
            const double angle = 2 * kPi * t + kPi / 4;
            return toWorld(frame, std::sqrt(2.0) * half * size_ * Vec3{0, std::cos(angle), std::sin(angle)});
        };
        pen_.curve(4, corner, color, 1.6F);
    }

    void coil(const Vec3& from, const Vec3& to) const {
        constexpr int kTurns = 9;
        if (from == to) return;
        const Vec3 axis = normalized(to - from), u = across(axis), v = cross(axis, u);
        std::vector<Vec3> points{from};
        for (int i = 0; i <= 10 * kTurns; ++i) {
            const double t = i / (10.0 * kTurns), angle = 2 * kPi * kTurns * t;
            const double radius = i == 0 || i == 10 * kTurns ? 0 : 0.36 * size_;
            points.push_back(from + (0.1 + 0.8 * t) * (to - from) +
                             radius * (std::cos(angle) * u + std::sin(angle) * v));
        }
        points.push_back(to);
        pen_.curve(points, kSpringColor, 1.6F);
    }

    /// It lies in the plane through the three points.
    void arrowhead(const Vec3& tip, const Vec3& neck, const Vec3& aside) const {
        const Vec3 barb = 0.6 * norm(tip - neck) * normalized(aside - neck);
        pen_.curve(std::array{neck + barb, tip, neck - barb}, kMotorColor, 2);
    }

    const Pen& pen_;
    const JointDrive& drive_;
    Pose a_, b_;
    Vec3 position_;
    double size_;
};

double smallerBodyRadius(const Model& model, const Joint& joint) {
    double radius = HUGE_VAL;
    for (const BodyIndex body : {joint.a, joint.b}) {
        if (body != kWorld && model.bodies[body].moves() && !model.info[body].carrier) {
            radius = std::min(radius, boundingBall(model.bodies[body], {}).radius);
        }
    }
    return radius;
}

/// Ties an anchor to a moving body that does not reach it, as a pendulum's bob does not.
void addArm(const Pen& pen, const Picture& picture, BodyIndex index, const Vec3& anchor) {
    if (index == kWorld || picture.model->bodies[index].isStatic() || picture.model->info[index].carrier) return;
    const Body& body = picture.model->bodies[index];
    const Ball ball = boundingBall(body, picture.poses[index]);
    const Vec3 arm = ball.centre - anchor;
    if (norm(arm) < 1.1 * ball.radius) return;
    const auto hit = castRay({anchor, normalized(arm)}, body.shape, body.originPose(picture.poses[index]));
    pen.line(anchor, hit ? anchor + hit->distance * normalized(arm) : ball.centre, kGuideColor, 1.6F);
}

void addJoint(Picture& picture, const Joint& joint, const JointReading& reading, float pixel, bool chosen,
              bool inRobot) {
    const Vec3 &a = reading.frameA.position, &b = reading.frameB.position;
    const double metresPerPixel = pixel * picture.camera.depthOf(b) / picture.camera.focalLength();
    const bool pivot = joint.a == kWorld || joint.b == kWorld;
    double pixels = std::min(smallerBodyRadius(*picture.model, joint) / metresPerPixel, kLargestSign);
    if (pivot || joint.type == JointType::Distance) pixels = std::max(pixels, 1.2 * kSmallestSign);
    if (chosen) pixels = kChosenSign;

    const Pen pen(chosen ? picture.marks : picture.strokes, (chosen ? 1.2F : 1.0F) * pixel);
    const Sign sign(pen, joint, reading, pixels * std::abs(metresPerPixel));
    const bool legible = pixels >= kSmallestSign;
    if (!inRobot) {
        addArm(pen, picture, joint.a, joint.type == JointType::Slider ? b : a);
        addArm(pen, picture, joint.b, b);
    }
    if (joint.type == JointType::Distance) {
        sign.distance(picture.model->gravity);
    } else if (joint.type == JointType::Slider) {
        if (legible) sign.slider();
    } else {
        if (legible && joint.type == JointType::Hinge)
            sign.hinge(joint.b == kWorld ? b : picture.poses[joint.b].position);
        if (legible && joint.type == JointType::Ball) sign.ball();
        if (legible && joint.type == JointType::Fixed) sign.fixed();
        if (norm(b - a) > metresPerPixel) pen.line(a, b, kJointGapColor, 2);
    }
    const auto dot = static_cast<float>(std::clamp((joint.type == JointType::Ball ? 0.4 : 0.25) * pixels, 2.5, 8.0));
    if (joint.type != JointType::Slider) pen.dot(a, kJointColor, dot);
    pen.dot(b, kJointColor, dot);
}

}  // namespace

void addJointStrokes(Picture& picture, std::span<const JointReading> readings, const OverlayScale& scale,
                     std::optional<int> chosen, const Sight& sight) {
    const auto isLink = [&model = *picture.model](BodyIndex body) {
        const auto owns = [&](const auto& robot) {
            return body >= robot->firstBody && body < robot->firstBody + robot->bodyCount;
        };
        return body == kWorld || !model.info[body].shown() || std::ranges::any_of(model.robots, owns);
    };
    for (int i = 0; i < std::ssize(readings); ++i) {
        const Joint& joint = picture.model->joints[i];
        if (!sight.shows(joint, jointHandle(joint, readings[i]))) continue;
        const bool inRobot = joint.type != JointType::Distance && isLink(joint.a) && isLink(joint.b);
        if (joint.type == JointType::SphereOnSphere || (inRobot && i != chosen && !picture.look.collisionShapes))
            continue;
        addJoint(picture, joint, readings[i], scale.pixel, i == chosen, inRobot);
    }
}

void addJointFrames(Picture& picture, std::span<const JointReading> readings, const OverlayScale& scale,
                    const Sight& sight) {
    constexpr std::size_t kFewJoints = 100;  // So many can show through everything.
    std::vector<Stroke>& out = readings.size() <= kFewJoints ? picture.marks : picture.strokes;
    const double pixel = scale.pixel * picture.camera.metresPerPixel();
    const double length = std::clamp(2 * scale.axisLength, 14 * pixel, 46 * pixel);
    const auto width = scale.pixel * static_cast<float>(std::min(length / pixel / 16, 2.6));
    for (std::size_t i = 0; i < readings.size(); ++i) {
        const Pose &a = readings[i].frameA, &b = readings[i].frameB;
        if (!sight.shows(picture.model->joints[i], b.position)) continue;
        addFrame(out, a.position, toMatrix(a.orientation), length, std::max(0.45F * width, scale.pixel));
        addFrame(out, b.position, toMatrix(b.orientation), 0.7 * length, std::max(width, scale.pixel));
    }
}

Vec3 jointHandle(const Joint& joint, const JointReading& reading) {
    const Vec3 &a = reading.frameA.position, &b = reading.frameB.position;
    if (joint.type == JointType::SphereOnSphere) return a + joint.radiusA / joint.length * (b - a);
    return b;
}

std::optional<int> pickJoint(const Camera& camera, const Pixel& pixel, std::span<const Joint> joints,
                             std::span<const JointReading> readings, double radius, double clearDepth,
                             const Sight& sight) {
    std::optional<int> nearest;
    for (int i = 0; i < std::ssize(readings); ++i) {
        const Vec3 handle = jointHandle(joints[i], readings[i]);
        const auto place = camera.project(handle);
        if (!place || camera.depthOf(handle) > clearDepth || !sight.shows(joints[i], handle)) continue;
        if (const double away = std::hypot(place->x - pixel.x, place->y - pixel.y); away < radius) {
            radius = away;
            nearest = i;
        }
    }
    return nearest;
}

}  // namespace jostle::render
