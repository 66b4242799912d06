// The attributes of a URDF file. What cannot be used throws InputError.
#pragma once

#include <span>

#include "engine/io/robot/xml.h"

namespace jostle::robot {

/// Refuses a file that cannot be read until xacro has run.
void refuseRawXacro(const Element& root);

/// Reads what is sloppy but clear, and notes it.
class UrdfValues {
public:
    explicit UrdfValues(Notes& notes) : notes_(notes) {}

    /// With `$(optenv NAME default)` and `$(find package)` replaced.
    std::optional<std::string> text(const Element& element, std::string_view name);

    /// `count` numbers, or else `orCount`; none if the attribute is missing or empty. They may be infinite.
    std::vector<double> numbers(const Element& element, std::string_view name, int count, int orCount = -1);

    std::optional<double> number(const Element& element, std::string_view name);
    std::optional<Vec3> vector(const Element& element, std::string_view name);

    /// One that is not negative.
    std::optional<double> amount(const Element& element, std::string_view name);
    double requiredAmount(const Element& element, std::string_view name);

    /// Of the element's <origin>; the identity if it has none.
    Pose origin(const Element& element);

    /// Refuses numbers so large that they would overflow in the solver.
    static void checkSize(const Element& element, std::string_view name, std::span<const double> values);

private:
    Notes& notes_;
};

/// As in `<origin xyz="0 0 1">`.
std::string shown(const Element& element, std::string_view name);

}  // namespace jostle::robot
