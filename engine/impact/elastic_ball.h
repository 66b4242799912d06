#pragma once

#include <span>
#include <vector>

#include "engine/impact/ball_mesh.h"
#include "engine/impact/impact.h"
#include "engine/impact/skyline_matrix.h"

namespace jostle::impact {

/// One ball's axisymmetric small-strain motion, M a + K (u + retardation v) = f, in the frame in which it starts at
/// rest. Axial displacements and forces point into the ball.
///
/// Steps are second-order backward differences, which damp what they cannot resolve and so keep the contact from
/// chattering. They are all alike, so the matrix is factored once and condensed onto the face.
class ElasticBall {
public:
    ElasticBall(const Ball& ball, BallMesh mesh, double dt);

    [[nodiscard]] int faceSize() const { return static_cast<int>(mesh_.face.size()); }

    /// How far face node i gives way in one step, for a unit of force on node j [m/N].
    [[nodiscard]] double compliance(int i, int j) const;

    /// Starts a step, and adds to each face node's gap its distance from the pole's tangent plane if no force acts.
    void predict(std::span<double> gaps);

    /// Ends the step with these forces on the face's rings [N].
    void press(std::span<const double> forces);

    /// Of the centre of mass [m].
    [[nodiscard]] double displacement() const;

private:
    BallMesh mesh_;
    double h_;        ///< 2 dt / 3: a rate is (value - its history) / h.
    double viscous_;  ///< retardation / h
    SkylineMatrix matrix_;

    // Two entries for each node: radial, then axial.
    std::vector<double> masses_;
    std::vector<std::vector<double>> responses_;  ///< Displacements for a unit of force on each face node.
    std::vector<double> u_, v_, uHistory_, vHistory_, next_;
};

}  // namespace jostle::impact
