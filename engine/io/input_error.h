#pragma once

#include <stdexcept>

namespace jostle {

/// Input that cannot be used. The message names the file, the place and the cause.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace jostle
