#pragma once

#include <stdexcept>

namespace jostle {

/// Throws std::invalid_argument with the cause. Write the condition so that NaN fails it.
inline void require(bool condition, const char* cause) {
    if (!condition) throw std::invalid_argument(cause);
}

}  // namespace jostle
