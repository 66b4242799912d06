// The small values of which every part of a scene file is made.
#pragma once

#include <map>
#include <stdexcept>

#include "engine/io/json_field.h"
#include "engine/math/pose.h"

namespace jostle::reader {

// Wide enough for any real scene, and narrow enough that no product of them overflows in the solver.
inline constexpr Range kPosition{-1e9, 1e9, "m"}, kSize{1e-6, 1e9, "m"}, kLength{0, 1e9, "m"};
inline constexpr Range kVelocity{-1e9, 1e9, "m/s"}, kSpin{-1e9, 1e9, "rad/s"}, kMass{1e-12, 1e18, "kg"};
inline constexpr Range kSigned{-1e9, 1e9, ""}, kShare{0, 1, ""};

/// The names that a scene gives to its materials, its bodies or its collision groups.
class NameTable {
public:
    explicit NameTable(std::string_view what) : what_(what) {}

    /// False, with no change, if the name is taken.
    bool add(const std::string& name, int index) { return indices_.emplace(name, index).second; }

    /// A reference in other letter case counts where it can mean only one thing.
    [[nodiscard]] std::optional<int> find(const std::string& name) const;
    [[nodiscard]] int resolve(const JsonField& reference) const { return resolve(reference.string(), reference); }
    [[nodiscard]] int resolve(const std::string& name, const JsonField& reference) const;

    [[nodiscard]] int size() const { return static_cast<int>(indices_.size()); }

private:
    std::string_view what_;
    std::map<std::string, int> indices_;
};

/// The place among `choices` of the word that a field holds. `what` is a noun for one of them.
std::size_t readChoice(const JsonField& field, std::string_view what, std::span<const std::string_view> choices);

/// An object's "position" and "orientation". The quaternion is not yet of length 1. What it
/// leaves out comes from `fallback`.
Pose readPose(const JsonField& object, const Pose& fallback = {});

/// These leave `value` alone if the object lacks the key.
template <class T>
void readNumber(const JsonField& object, std::string_view key, const Range& range, T& value) {
    if (const auto field = object.find(key)) value = field->number(range);
}
inline void readSwitch(const JsonField& object, std::string_view key, bool& value) {
    if (const auto field = object.find(key)) value = field->boolean();
}

/// Fails unless the field holds the format's `known` version.
void checkVersion(const JsonField& field, int known);

/// Fails if the object has both keys, which are two ways to say one thing.
void refuseBoth(const JsonField& object, std::string_view key, std::string_view otherKey);

/// Returns make(). If the model refuses, the field fails with the model's reason.
auto blaming(const JsonField& field, const auto& make) {
    try {
        return make();
    } catch (const std::invalid_argument& refusal) {
        const std::string cause = refusal.what();
        field.fail(cause.ends_with('.') ? cause : cause + '.');
    }
}

}  // namespace jostle::reader
