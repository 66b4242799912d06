// The stages that turn a compiled MJCF model into a description.
#pragma once

#include "engine/io/robot/description.h"
#include "engine/io/robot/mjcf/compiled.h"

namespace jostle::robot {

struct MjcfReading {
    const CompiledMjcf& file;
    const mjModel& model;
    Description& out;
    std::vector<int> linkOfBody{};    ///< -1 for the world.
    std::vector<int> placeOfJoint{};  ///< In Description::joints; -1 for a free joint.

    [[nodiscard]] bool enables(mjtDisableBit feature) const { return (model.opt.disableflags & feature) == 0; }
    [[nodiscard]] bool enablesConstraint(mjtDisableBit feature) const {
        return enables(feature) && enables(mjDSBL_CONSTRAINT);
    }

    /// Null unless it is a hinge or a slider.
    [[nodiscard]] LinkJoint* scalarJoint(int id) const {
        const int place = placeOfJoint[id];
        return place < 0 || out.joints[place].type == JointType::Ball ? nullptr : &out.joints[place];
    }

    void ignore(mjtObj type, int id, std::string_view topic) const;
};

/// The links' shapes, the world's as links of their own with its planes last, and which of them may touch.
void readGeoms(const MjcfReading& reading);

/// Equalities, and tendons' limits.
void readConstraints(const MjcfReading& reading);

void readActuators(const MjcfReading& reading);

}  // namespace jostle::robot
