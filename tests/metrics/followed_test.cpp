// The figures that the inspector shows and plots, against closed forms.
#include "engine/diagnosis/observer.h"
#include "engine/metrics/followed_figures.h"
#include "tests/engine/control/rigs.h"

using namespace jostle;
using namespace jostle::test;

namespace {

constexpr double kMass = 3, kWeight = kMass * kGravity;

FrameRecord frameAfter(const Model& model, int steps, SolverKind solver = SolverKind::Optimizer) {
    Simulation simulation(model, paramsFor(solver));
    Observer observer(simulation);
    for (int step = 0; step < steps; ++step) observer.observe(simulation, simulation.step());
    return observer.frame();
}

bool isBlank(const FollowedSample& sample) {
    return std::ranges::all_of(sample.values, [](float value) { return std::isnan(value); });
}

/// Checks one figure of a sample to a part in a thousand, or to 10 micro-units.
template <class Figure>
void expect(const FollowedSample& sample, Figure figure, double value) {
    CAPTURE(static_cast<int>(figure));
    CHECK_THAT(figureOf(sample, figure), WithinAbs(value, 1e-3 * std::abs(value) + 1e-5));
}

}  // namespace

TEST_CASE("a ball on a slope uses two sevenths of the slope as friction, or slips if it has less") {
    using enum ContactFigure;
    constexpr double kFriction = 0.2;
    const double slope = GENERATE(0.35, 1.0), cosine = 1 / std::hypot(1.0, slope);
    Model model = onFloor(kFriction);
    model.gravity = kGravity * cosine * Vec3{slope, 0, -1};
    model.addBody(body(Shape::sphere(0.1), kMass, {0, 0, 0.1}));
    const FrameRecord frame = frameAfter(model, 30, eitherSolver());
    const FollowedSample sample = sampleOf(frame, keyOf(frame.contacts.at(0)));
    const double needed = 2.0 / 7 * slope, used = std::min(needed, kFriction);

    CHECK((sample.step == 30 && sample.time == frame.time));
    expect(sample, NormalForce, kWeight * cosine);
    expect(sample, PredictedForce, kWeight * cosine);
    expect(sample, FrictionForce, used * kWeight * cosine);
    expect(sample, FrictionLimit, kFriction * kWeight * cosine);
    expect(sample, FrictionUsed, used / kFriction);
    expect(sample, Slip, kGravity * cosine * (slope - 3.5 * used) * frame.time);
    expect(sample, Gap, 0);
    expect(sample, Residual, 0);
    expect(sample, State, static_cast<int>(needed > kFriction ? ContactState::Slip : ContactState::Stick));

    const FollowedSample ball = sampleOf(frame, BodyIndex{1});
    expect(ball, BodyFigure::Speed, kGravity * cosine * (slope - used) * frame.time);
    expect(ball, BodyFigure::Spin, 2.5 * used * kGravity * cosine * frame.time / 0.1);
    expect(ball, BodyFigure::Slip, figureOf(sample, Slip));
}

TEST_CASE("in a column a body's contact forces add up to its weight, and its load to what passes both faces") {
    Model model = onFloor();
    addColumn(model, {}, 3);
    const FrameRecord frame = frameAfter(model, 30);
    for (BodyIndex index = 1; index <= 3; ++index) {
        const FollowedSample sample = sampleOf(frame, index);
        expect(sample, BodyFigure::ContactForce, kGravity);
        expect(sample, BodyFigure::Load, (2 * (3 - index) + 1) * kGravity);
        expect(sample, BodyFigure::Residual, 0);
    }
    expect(sampleOf(frame, BodyIndex{0}), BodyFigure::ContactForce, 3 * kGravity);
    CHECK(pointsOf(frame.contacts, 0, 1).size() == 4);
    CHECK(pointsOf(frame.contacts, 1, 3).empty());
}

TEST_CASE("a sunken ball's overlap is its contact's gap with the other sign") {
    Model model = onFloor();
    model.addBody(body(Shape::sphere(0.1), kMass, {0, 0, 0.097}));
    const FrameRecord frame = frameAfter(model, 1, eitherSolver());
    expect(sampleOf(frame, keyOf(frame.contacts.at(0))), ContactFigure::Gap, -0.003);
    expect(sampleOf(frame, BodyIndex{1}), BodyFigure::Overlap, 0.003);
}

TEST_CASE("a hinge that holds out a beam bears its weight and its moment, up to the motor's limit") {
    using enum JointFigure;
    constexpr double kMoment = kWeight * 0.5;
    const auto beamAfter = [](double limit, int steps) {
        Model model;
        model.addBody(body(Shape::box({1, 0.1, 0.1}), kMass, {0.5, 0, 0}));
        JointDrive drive;
        drive.motor = {MotorMode::Position, {}, limit};
        model.addJoint({.type = JointType::Hinge, .b = 0, .axis = {0, 1, 0}, .drive = drive});
        return sampleOf(frameAfter(model, steps), JointKey{0});
    };
    const FollowedSample held = beamAfter(20, 30);
    expect(held, Force, kWeight);
    expect(held, Torque, kMoment);
    expect(held, MotorEffort, -kMoment);
    expect(held, EffortLimit, -20);
    for (const JointFigure still : {LinearError, AngularError, Position, Speed}) expect(held, still, 0);

    const FollowedSample sinking = beamAfter(10, 1);
    const double inertia = kMass * ((1 + 0.1 * 0.1) / 12 + 0.5 * 0.5);
    expect(sinking, MotorEffort, -10);
    expect(sinking, Speed, (kMoment - 10) / inertia / 60);
}

TEST_CASE("what a frame does not have gives no figures") {
    Model model = onFloor(0);
    addColumn(model, {}, 1);
    const FrameRecord frame = frameAfter(model, 2);
    const Followed absent =
        GENERATE(Followed{}, Followed{BodyIndex{2}}, Followed{kWorld}, Followed{JointKey{0}}, Followed{JointKey{-1}},
                 Followed{ContactKey{0, 1, 255}}, Followed{ContactKey{4, 5, 0}});
    CHECK(isBlank(sampleOf(frame, absent)));
    CHECK(std::isnan(figureOf(sampleOf(frame, keyOf(frame.contacts.at(0))), ContactFigure::FrictionUsed)));
}
