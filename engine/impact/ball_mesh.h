#pragma once

#include <array>
#include <vector>

namespace jostle::impact {

/// Half of a ball's section, in nine-node quadrilaterals. Nodes lie on arcs around the pole that is struck, which are
/// circles of bipolar coordinates: close together under the contact, and geometrically wider from there to the far
/// pole. So the number of nodes grows only with the logarithm of radius / reach.
struct BallMesh {
    struct Node {
        double r = 0;      ///< From the axis [m].
        double depth = 0;  ///< Along the axis, from the struck pole [m].
        bool onAxis = false;
    };

    std::vector<Node> nodes;

    /// Node 3 i + j is on the element's i-th arc, j-th from the axis. At a pole, three are one node.
    std::vector<std::array<int, 9>> elements;

    /// The nodes that may touch, evenly spaced in r from 0 to `reach`, so that those of two balls face each other.
    std::vector<int> face;
};

/// `reach` must be less than `radius`. `refinement` divides the size of every element.
BallMesh meshBall(double radius, double reach, int refinement);

}  // namespace jostle::impact
