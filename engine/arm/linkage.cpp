#include "engine/arm/linkage.h"

#include <algorithm>

#include "engine/math/scalar.h"

namespace jostle {
namespace {

/// Friction is compensated in full from this speed on [rad/s]. A hard switch would chatter.
constexpr double kSlidingSpeed = 0.01;

/// Over which the load's centripetal acceleration is differenced [s].
constexpr double kInstant = 1e-6;

Vec3 velocityOf(const std::vector<Twist>& jacobian, const JointValues& speeds) {
    Vec3 sum;
    for (int i = 0; i < sizeOf(speeds); ++i) sum += speeds[i] * jacobian[i].linear;
    return sum;
}

}  // namespace

Linkage::Linkage(const Model& model, const Arm& arm, std::span<const Pose> poses)
    : model_(model), arm_(arm), robot_(*model.robots[arm.robot]), world_(poses), dynamics_(model, robot_, poses) {
    for (int i = 0; i < size(); ++i) limits_.push_back(drive(i).limits);
    for (int i = 0; i < size(); ++i) {
        const ArmAxis& own = axis(i);
        if (own.leader < 0) {
            if (!own.finger) limb_.push_back(i);
            if (!own.finger && own.movesTool) chain_.push_back(i);
        } else if (own.ratio != 0) {
            const double a = (limits_[i].low - own.offset) / own.ratio, b = (limits_[i].high - own.offset) / own.ratio;
            Limits& leader = limits_[own.leader];
            const Limits both{std::max(leader.low, std::min(a, b)), std::min(leader.high, std::max(a, b))};
            if (both.low <= both.high) leader = both;
        }
    }
}

JointValues Linkage::spread(JointValues rates) const {
    for (int i = 0; i < size(); ++i) {
        if (axis(i).leader >= 0) rates[i] = axis(i).ratio * rates[axis(i).leader];
    }
    return rates;
}

JointValues Linkage::geared(JointValues positions) const {
    positions = spread(std::move(positions));
    for (int i = 0; i < size(); ++i) positions[i] += axis(i).offset;
    return positions;
}

JointValues Linkage::gathered(JointValues efforts) const {
    for (int i = 0; i < size(); ++i) {
        if (axis(i).leader >= 0) efforts[axis(i).leader] += axis(i).ratio * std::exchange(efforts[i], 0.0);
    }
    return efforts;
}

void Linkage::place(const JointValues& positions) {
    spend();
    dynamics_.setPositions(geared(positions));
}

Pose Linkage::toolAt(const JointValues& positions) {
    place(positions);
    return tool();
}

std::vector<Twist> Linkage::jacobian(const Vec3& point) const {
    std::vector<Twist> columns = dynamics_.jacobianOf({{}, arm_.tool.body, arm_.tool.pose * Pose{point, {}}});
    for (int i = 0; i < size(); ++i) {
        if (axis(i).leader < 0) continue;
        const Twist own = std::exchange(columns[i], {});
        columns[axis(i).leader].linear += axis(i).ratio * own.linear;
        columns[axis(i).leader].angular += axis(i).ratio * own.angular;
    }
    return columns;
}

void Linkage::carry(double mass, const Vec3& centre) {
    loadMass_ = mass;
    loadCentre_ = centre;
}

void Linkage::addLoadEfforts(const Vec3& acceleration, JointValues& efforts) const {
    if (loadMass_ == 0) return;
    const std::vector<Twist> columns = jacobian(loadCentre_);
    for (int i = 0; i < size(); ++i) efforts[i] += loadMass_ * dot(columns[i].linear, acceleration - model_.gravity);
}

JointValues Linkage::efforts(const JointMotion& motion) {
    const JointValues positions = geared(motion.positions), speeds = spread(motion.speeds);
    Vec3 loadAcceleration;
    if (loadMass_ > 0) {
        JointValues soon = positions;
        for (int i = 0; i < size(); ++i) soon[i] += kInstant * speeds[i];
        place(soon);
        loadAcceleration = velocityOf(jacobian(loadCentre_), speeds) / kInstant;
    }
    place(positions);
    if (loadMass_ > 0) {
        const std::vector<Twist> columns = jacobian(loadCentre_);
        loadAcceleration += velocityOf(columns, motion.accelerations) - velocityOf(columns, speeds) / kInstant;
    }

    JointValues all = dynamics_.efforts(speeds, spread(motion.accelerations));
    for (int i = 0; i < size(); ++i) {
        const Spring& spring = drive(i).spring;
        all[i] += spring.stiffness * (positions[i] - spring.rest) + spring.damping * speeds[i] +
                  drive(i).friction * clamped(speeds[i] / (kSlidingSpeed * axis(i).scale), -1.0, 1.0);
    }
    all = gathered(std::move(all));
    addLoadEfforts(loadAcceleration, all);
    return all;
}

JointValues Linkage::gravityEfforts() const {
    JointValues all = gathered(dynamics_.gravityEfforts());
    addLoadEfforts({}, all);
    return all;
}

std::vector<JointValues> Linkage::massMatrix() {
    const std::vector<double> flat = dynamics_.massMatrix();
    const int n = size();
    std::vector<JointValues> rows(n);
    for (int i = 0; i < n; ++i) rows[i] = gathered({flat.begin() + i * n, flat.begin() + (i + 1) * n});
    const std::vector<Twist> load = loadMass_ > 0 ? jacobian(loadCentre_) : std::vector<Twist>(n);
    for (int i = 0; i < n; ++i) {
        for (int j = 0; j < n; ++j) {
            if (axis(i).leader >= 0) rows[axis(i).leader][j] += axis(i).ratio * std::exchange(rows[i][j], 0.0);
            rows[i][j] += loadMass_ * dot(load[i].linear, load[j].linear);
        }
    }
    return rows;
}

JointValues between(const JointValues& from, const JointValues& to, double share) {
    JointValues mixed = from;
    for (int i = 0; i < sizeOf(mixed); ++i) mixed[i] += share * (to[i] - from[i]);
    return mixed;
}

double distanceOf(const Linkage& linkage, const JointValues& from, const JointValues& to) {
    double sum = 0;
    for (const int i : linkage.limb()) sum += square((to[i] - from[i]) / linkage.axis(i).scale);
    return std::sqrt(sum);
}

JointValues randomPositions(const Linkage& linkage, JointValues near, double spread, std::uint64_t& seed) {
    for (const int i : linkage.chain()) {
        const double most = spread * linkage.axis(i).scale;
        const Limits& limits = linkage.limits(i);
        const double low = clamped(near[i] - most, limits.low, limits.high);
        near[i] = low + nextShare(seed) * (clamped(near[i] + most, limits.low, limits.high) - low);
    }
    return near;
}

// Knuth's linear congruential generator, of which the top bits are good.
double nextShare(std::uint64_t& seed) {
    seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return static_cast<double>(seed >> 11U) * 0x1p-53;
}

}  // namespace jostle
