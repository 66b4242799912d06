#pragma once

#include <random>
#include <string_view>

namespace jostle::builtin {

/// The stream of Python's `random.Random(text)`, so that a scene built here equals one that a script wrote.
class PythonRandom {
public:
    /// Python seeds with the text followed by its SHA-512 digest, which is given here in hexadecimal.
    PythonRandom(std::string_view text, std::string_view digest);

    /// In [0, 1).
    double random();

    /// In [-size, size).
    double jitter(double size) { return size * (2 * random() - 1); }

private:
    std::mt19937 engine_;
};

}  // namespace jostle::builtin
