#include "tests/exact/generated.h"

#include <Eigen/SparseLU>
#include <cmath>
#include <random>

#include "engine/base/parallel.h"
#include "engine/math/contact_frame.h"

namespace jostle::test {
namespace {

using Sparse = Eigen::SparseMatrix<double>;

constexpr double kFall = 0.16;  ///< What gravity adds in a step [m/s].
constexpr int kGround = -1;

class Builder {
public:
    explicit Builder(const Recipe& recipe) : recipe_(recipe), random_(recipe.seed) {
        problem_.form = exact::Form::Global;
    }

    /// The standard's distributions differ from library to library.
    double uniform(double low, double high) { return low + (high - low) * static_cast<double>(random_()) / 0x1p32; }

    /// With no radius of gyration it is a point, which has three velocities.
    int addBody(const Vec3& centre, double mass, double gyration) {
        bodies_.push_back({centre, sizeOf(problem_.momentum), gyration > 0});
        for (int k = 0; k < (gyration > 0 ? 6 : 3); ++k) {
            const double lever = k < 3 ? 1 : gyration;
            const double speed = kFall * (recipe_.agitation * uniform(-1, 1) - (k == 2 ? 1 : 0));
            const int row = sizeOf(problem_.momentum);
            problem_.mass.entries.push_back({row, row, mass * lever * lever});
            problem_.momentum.push_back(mass * lever * speed);
        }
        return sizeOf(bodies_) - 1;
    }

    double randomMass() { return std::pow(recipe_.massRatio, uniform(-0.5, 0.5)); }
    [[nodiscard]] const Vec3& centreOf(int body) const { return bodies_[body].centre; }

    /// `gap` is the speed at which it may close.
    void addContact(int a, int b, const Vec3& point, const Vec3& normal, double gap) {
        const Mat3 frame = contactFrame(normal);
        for (int k = 0; k < 3; ++k) {
            for (const auto& [body, sign] : {std::pair(a, -1.0), std::pair(b, 1.0)}) {
                if (body == kGround) continue;
                const auto& [centre, first, turns] = bodies_[body];
                const Vec3 force = sign * frame.column[k], torque = cross(point - centre, force);
                for (int i = 0; i < (turns ? 6 : 3); ++i) {
                    problem_.jacobian.entries.push_back(
                        {first + i, sizeOf(problem_.offset), i < 3 ? force[i] : torque[i - 3]});
                }
            }
            problem_.offset.push_back(k == 0 ? gap : 0);
        }
        problem_.friction.push_back(recipe_.friction * uniform(0.5, 1));
    }

    void addSpring(int a, int b, double stiffness) {
        const Vec3 along = normalized(centreOf(b) - centreOf(a));
        for (int i = 0; i < 6; ++i) {
            for (int j = 0; j < 6; ++j) {
                problem_.mass.entries.push_back({bodies_[i < 3 ? a : b].first + i % 3,
                                                 bodies_[j < 3 ? a : b].first + j % 3,
                                                 (i / 3 == j / 3 ? 1 : -1) * stiffness * along[i % 3] * along[j % 3]});
            }
        }
    }

    exact::Problem finish() {
        problem_.mass.rows = problem_.mass.columns = problem_.jacobian.rows = sizeOf(problem_.momentum);
        problem_.jacobian.columns = problem_.rowCount();
        return problem_;
    }

private:
    struct Body {
        Vec3 centre;
        int first;
        bool turns;
    };
    Recipe recipe_;
    std::mt19937 random_;
    std::vector<Body> bodies_;
    exact::Problem problem_;
};

Sparse toEigen(const exact::SparseMatrix& matrix) {
    std::vector<Eigen::Triplet<double>> triplets;
    triplets.reserve(matrix.entries.size());
    for (const auto& [row, column, value] : matrix.entries) triplets.emplace_back(row, column, value);
    Sparse result(matrix.rows, matrix.columns);
    result.setFromTriplets(triplets.begin(), triplets.end());
    return result;
}

Eigen::VectorXd toEigen(const std::vector<double>& vector) {
    return Eigen::VectorXd::Map(vector.data(), sizeOf(vector));
}

}  // namespace

exact::Problem spherePile(const Recipe& recipe) {
    constexpr double kRadius = 0.05, kSpacing = 2 * kRadius / std::numbers::sqrt2;
    const int side = static_cast<int>(std::lround(std::cbrt(2.0) * recipe.size));
    Builder builder(recipe);
    for (int site = 0; site < side * side * side; ++site) {
        const Vector3<int> cell{site % side, site / side % side, site / (side * side)};
        if ((cell.x + cell.y + cell.z) % 2 != 0) continue;
        const Vec3 shift{builder.uniform(-1, 1), builder.uniform(-1, 1), builder.uniform(-1, 1)};
        const Vec3 centre = kSpacing * (cast<double>(cell) + 0.08 * shift);
        const int body = builder.addBody(centre, builder.randomMass(), std::sqrt(0.4) * kRadius);
        for (int other = 0; other < body; ++other) {
            const Vec3 apart = centre - builder.centreOf(other);
            if (norm(apart) > 2.4 * kRadius) continue;
            const double gap = builder.uniform(0, 1) < 0.6 ? 0 : kFall * std::pow(10, builder.uniform(-4, 1));
            builder.addContact(other, body, centre - 0.5 * apart, normalized(apart), gap);
        }
        for (int k = 0; k < 3; ++k) {
            if (cell[k] > 0 && (cell[k] < side - 1 || k == 2)) continue;
            const Vec3 normal = (cell[k] == 0 ? 1.0 : -1.0) * kIdentity.column[k];
            builder.addContact(kGround, body, centre - kRadius * normal, normal, 0);
        }
    }
    return builder.finish();
}

exact::Problem brickWall(const Recipe& recipe) {
    Builder builder(recipe);
    std::vector<int> below(recipe.size + 1, kGround);
    for (int course = 0; course < recipe.size; ++course) {
        std::vector<int> laid;
        for (int i = 0; i < recipe.size - course; ++i) {
            const Vec3 centre{0.2 * i + 0.1 * course, builder.uniform(-0.01, 0.01), 0.1 * course};
            laid.push_back(builder.addBody(centre, builder.randomMass(), 0.05));
            for (const int half : {0, 1}) {
                for (const double x : {0.005, 0.095}) {
                    for (const double y : {-0.04, 0.04}) {
                        const Vec3 point = centre + Vec3{half == 0 ? -x : x, y, -0.05};
                        builder.addContact(below[i + half], laid.back(), point, {0, 0, 1}, 0);
                    }
                }
            }
        }
        below = laid;
    }
    return builder.finish();
}

exact::Problem elasticBlock(const Recipe& recipe) {
    const int side = recipe.size;
    Builder builder(recipe);
    for (int site = 0; site < side * side * side; ++site) {
        const Vec3 centre = cast<double>(Vector3<int>{site % side, site / side % side, site / (side * side)});
        const int node = builder.addBody(centre, 1, 0);
        for (int other = 0; other < node; ++other) {
            if (norm(centre - builder.centreOf(other)) < 1.5) builder.addSpring(other, node, recipe.massRatio);
        }
        if (centre.z == 0) builder.addContact(kGround, node, centre, normalized(Vec3{0.3, 0.1, 1}), 0);
    }
    return builder.finish();
}

exact::Problem localForm(const exact::Problem& global) {
    if (global.form == exact::Form::Local) return global;
    const Eigen::SparseLU<Sparse> mass(toEigen(global.mass));
    const Sparse h = toEigen(global.jacobian);
    const auto speeds = [&](const Eigen::VectorXd& momentum) -> Eigen::VectorXd {
        return h.transpose() * Eigen::VectorXd(mass.solve(momentum));
    };
    exact::Problem local;
    local.friction = global.friction;
    local.bounds = global.bounds;
    local.delassus.rows = local.delassus.columns = global.rowCount();
    const Eigen::VectorXd free = speeds(toEigen(global.momentum));
    for (int column = 0; column < global.rowCount(); ++column) {
        local.offset.push_back(free[column] + global.offset[column]);
        Eigen::VectorXd response = speeds(h.col(column));
        if (!global.compliance.empty()) response[column] += global.compliance[column];
        for (int row = 0; row < global.rowCount(); ++row) {
            if (response[row] != 0) local.delassus.entries.push_back({row, column, response[row]});
        }
    }
    return local;
}

double fclibError(const exact::Problem& problem, const std::vector<double>& impulses) {
    const exact::Problem local = localForm(problem);
    const Eigen::VectorXd q = toEigen(local.offset), r = toEigen(impulses), u = toEigen(local.delassus) * r + q;
    double sum = 0;
    for (int i = 0; i < local.contactCount(); ++i) {
        // By the cone's spectral decomposition, which is not how the solver does it.
        const double mu = local.friction[i];
        const int n = 3 * i, t = n + 1, b = n + 2;
        const double x = r[n] - u[n] - mu * std::hypot(u[t], u[b]), side = std::hypot(r[t] - u[t], r[b] - u[b]);
        const double onEdge = std::max(0.0, x + mu * side), inward = std::max(0.0, mu * x - side);
        const double normal = (onEdge + mu * inward) / (1 + mu * mu), tangent = (mu * onEdge - inward) / (1 + mu * mu);
        const double share = side > 0 ? tangent / side : 0;
        sum += square(r[n] - normal) + square(r[t] - share * (r[t] - u[t])) + square(r[b] - share * (r[b] - u[b]));
    }
    for (int i = 0; i < sizeOf(local.bounds); ++i) {
        const int row = 3 * local.contactCount() + i;
        sum += square(r[row] - std::clamp(r[row] - u[row], local.bounds[i].low, local.bounds[i].high));
    }
    return std::sqrt(sum) / (1 + std::sqrt(q.norm()));
}

}  // namespace jostle::test
