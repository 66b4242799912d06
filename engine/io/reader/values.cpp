#include "engine/io/reader/values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/io/names.h"

namespace jostle::reader {
namespace {

Quat readOrientation(const JsonField& field) {
    const auto parts = field.elements(4, "[w, x, y, z]");
    const auto part = [&](int i) { return parts[i].number(kSigned); };
    const Quat q{part(0), {part(1), part(2), part(3)}};
    const double length = std::sqrt(q.w * q.w + squaredNorm(q.v));
    if (length < 1e-12) field.fail("a zero quaternion is no rotation. The identity is [1, 0, 0, 0].");
    if (std::abs(length - 1) > 0.01) field.warn(fmt::format("the quaternion's length is {:.4g}; scaled to 1.", length));
    return q;
}

}  // namespace

std::optional<int> NameTable::find(const std::string& name) const {
    if (const auto exact = indices_.find(name); exact != indices_.end()) return exact->second;
    std::optional<int> alike;
    for (const auto& [known, index] : indices_) {
        if (!sameWord(known, name)) continue;
        if (alike) return std::nullopt;
        alike = index;
    }
    return alike;
}

int NameTable::resolve(const std::string& name, const JsonField& reference) const {
    if (const auto index = find(name)) return *index;
    std::vector<std::string_view> names;
    names.reserve(indices_.size());
    for (const auto& entry : indices_) names.emplace_back(entry.first);
    reference.fail(fmt::format("unknown {} {}.{}", what_, inQuotes(name), didYouMean(name, names)));
}

std::size_t readChoice(const JsonField& field, std::string_view what, std::span<const std::string_view> choices) {
    const std::string& word = field.string();
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (sameWord(word, choices[i])) return i;
    }
    field.fail(fmt::format("unknown {} {}.{} The choices are: {}.", what, inQuotes(word), didYouMean(word, choices),
                           fmt::join(choices, ", ")));
}

Pose readPose(const JsonField& object, const Pose& fallback) {
    const auto position = object.find("position"), orientation = object.find("orientation");
    return {position ? position->vector(kPosition) : fallback.position,
            orientation ? readOrientation(*orientation) : fallback.orientation};
}

void checkVersion(const JsonField& field, int known) {
    const double version = field.number();
    if (version > known) {
        field.fail(fmt::format("{} is newer than this program reads. It knows version {}.", version, known));
    }
    if (version != known) field.fail(fmt::format("must be {}, not {}.", known, version));
}

void refuseBoth(const JsonField& object, std::string_view key, std::string_view otherKey) {
    if (const auto other = object.find(otherKey); other && object.find(key)) {
        other->fail(fmt::format("give {} or {}, not both.", inQuotes(key), inQuotes(otherKey)));
    }
}

}  // namespace jostle::reader
