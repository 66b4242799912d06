#pragma once

#include <stdexcept>

namespace jostle {

/// A SweepDevice could not do its work. The message says why.
struct DeviceError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace jostle
