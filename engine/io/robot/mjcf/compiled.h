#pragma once

#include <mujoco/mjmodel.h>

#include <map>

#include "engine/io/robot/mjcf/survey.h"

namespace jostle::robot {

/// An MJCF file as MuJoCo's compiler leaves it: defaults, frames and copies expanded, and masses worked out.
/// The compiler runs in a child process, where it can neither crash this one nor print.
class CompiledMjcf {
public:
    /// Throws InputError.
    CompiledMjcf(XmlFile& file, Notes& notes);

    [[nodiscard]] const mjModel& model() const { return *model_; }

    /// Of a body, a joint, a geom, an actuator, a tendon or an equality. One without a name gets its kind and number.
    [[nodiscard]] std::string nameOf(mjtObj type, int id) const;
    [[nodiscard]] Place placeOf(mjtObj type, int id) const;

private:
    MjcfSurvey survey_;
    std::shared_ptr<const mjModel> model_;
    std::map<std::pair<int, int>, int> lines_;  ///< By type and id.
};

inline Vec3 vectorAt(const mjtNum* values, int row = 0) {
    return {values[3 * row], values[3 * row + 1], values[3 * row + 2]};
}

inline Pose poseAt(const mjtNum* positions, const mjtNum* quaternions, int row = 0) {
    return {vectorAt(positions, row), normalized(Quat{quaternions[4 * row], vectorAt(&quaternions[4 * row + 1])})};
}

}  // namespace jostle::robot
