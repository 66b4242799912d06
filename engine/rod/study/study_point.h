#pragma once

namespace jostle {

/// One rod's result in a validation scene, on the axes of that study's master curve.
struct StudyPoint {
    int rod = 0;
    double x = 0, y = 0;
    bool changed = false;  ///< The rod has left its plane, or its tip slips.
};

}  // namespace jostle
