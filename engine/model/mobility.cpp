#include "engine/model/mobility.h"

#include <Eigen/SparseCholesky>
#include <algorithm>

#include "engine/model/body_frames.h"
#include "engine/model/joint_reading.h"
#include "engine/model/sphere_on_sphere.h"

namespace jostle {
namespace {

/// Rows of length 1 are dependent if a combination of them is shorter than the root of this.
constexpr double kDependent = 1e-11;

/// Forbids b to move along `direction` at `point`, relative to a, or else to turn about it. In the world frame.
struct Row {
    BodyIndex a, b;
    Vec3 direction;
    std::optional<Vec3> point;
};

bool moves(const Model& model, BodyIndex body) { return body != kWorld && model.bodies[body].moves(); }

/// Marks the joints of the branches that end in a free body. No other joint can imply their constraints.
std::vector<bool> findBranches(const Model& model) {
    std::vector<std::vector<int>> jointsOf(model.bodies.size());
    for (int j = 0; j < std::ssize(model.joints); ++j) {
        for (const BodyIndex body : {model.joints[j].a, model.joints[j].b}) {
            if (moves(model, body)) jointsOf[body].push_back(j);
        }
    }
    std::vector<bool> onBranch(model.joints.size());
    for (BodyIndex tip = 0; tip < std::ssize(model.bodies); ++tip) {
        for (BodyIndex body = tip; moves(model, body) && jointsOf[body].size() == 1;) {
            const int j = jointsOf[body][0];
            onBranch[j] = true;
            jointsOf[body].clear();
            body = model.joints[j].a == body ? model.joints[j].b : model.joints[j].a;
            if (moves(model, body)) std::erase(jointsOf[body], j);
        }
    }
    return onBranch;
}

void appendRows(const Joint& joint, std::span<const Pose> poses, std::span<const Twist> still, std::vector<Row>& rows) {
    const JointReading reading = readJoint(joint, {}, poses, still);
    Mat3 axes = toMatrix(reading.frameA.orientation);
    Vec3 point = reading.frameB.position;
    const auto forbid = [&](int first, std::optional<Vec3> at) {
        for (int i = first; i < 3; ++i) rows.push_back({joint.a, joint.b, axes.column[i], at});
    };
    if (joint.type == JointType::Distance || joint.type == JointType::SphereOnSphere) {
        if (joint.type == JointType::Distance) {
            axes.column[2] = point - reading.frameA.position;
        } else {
            const SphereContact contact = sphereContact(joint, poses);
            axes = contact.frame;
            point = contact.point;
        }
        forbid(3 - constrainedMotions(joint), point);
        return;
    }
    forbid(joint.type == JointType::Slider ? 1 : 0, point);
    if (joint.type != JointType::Ball) forbid(joint.type == JointType::Hinge ? 1 : 0, std::nullopt);
}

/// Rows of length 1. A body's spin counts as the speed that it gives to its farthest anchor, so size does not matter.
Eigen::SparseMatrix<double> jacobian(const Model& model, std::span<const Pose> poses, std::span<const Row> rows) {
    std::vector<double> reach(model.bodies.size());
    for (std::size_t i = 0; i < reach.size(); ++i) reach[i] = boundingRadius(model.bodies[i].shape);
    for (const Row& row : rows) {
        for (const BodyIndex i : {row.a, row.b}) {
            if (row.point && moves(model, i)) reach[i] = std::max(reach[i], norm(*row.point - poses[i].position));
        }
    }
    Eigen::SparseMatrix<double> transposed(6 * std::ssize(model.bodies), std::ssize(rows));
    transposed.reserve(Eigen::VectorXi::Constant(std::ssize(rows), 12));
    for (int r = 0; r < std::ssize(rows); ++r) {
        const Row& row = rows[r];
        for (const BodyIndex i : {row.a, row.b}) {
            if (!moves(model, i)) continue;
            const Vec3 along = i == row.b ? row.direction : -row.direction;
            const Vec3 angular = (row.point ? cross(*row.point - poses[i].position, along) : along) / reach[i];
            for (int k = 0; k < 3; ++k) {
                transposed.insert(6 * i + k, r) = row.point ? along[k] : 0;
                transposed.insert(6 * i + 3 + k, r) = angular[k];
            }
        }
        if (const double length = transposed.col(r).norm(); length > 0) transposed.col(r) /= length;
    }
    return transposed.transpose();
}

/// By Sylvester's law of inertia, J'J less a shift has a positive pivot for each eigenvalue above the shift.
int rankOf(const Eigen::SparseMatrix<double>& matrix) {
    Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factor;
    factor.setShift(-kDependent);
    factor.compute(matrix.transpose() * matrix);
    return static_cast<int>((factor.vectorD().array() > 0).count());
}

}  // namespace

int degreesOfFreedom(const Model& model) {
    const std::vector<Pose> poses = initialPoses(model);
    const std::vector<Twist> still(poses.size());
    const std::vector<bool> onBranch = findBranches(model);

    int freedom = 6 * static_cast<int>(std::ranges::count_if(model.bodies, &Body::moves));
    std::vector<Row> rows;
    for (std::size_t j = 0; j < model.joints.size(); ++j) {
        const auto& [leader, ratio, range] = model.joints[j].coupling;
        if (model.joints[j].removed) continue;
        if (leader >= 0 && !model.joints[leader].removed && range.low == range.high) --freedom;
        if (onBranch[j]) {
            freedom -= constrainedMotions(model.joints[j]);
        } else {
            appendRows(model.joints[j], poses, still, rows);
        }
    }
    return rows.empty() ? freedom : freedom - rankOf(jacobian(model, poses, rows));
}

}  // namespace jostle
