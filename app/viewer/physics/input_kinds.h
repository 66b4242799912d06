// What the history needs to know about an input.
#pragma once

#include "app/viewer/physics/undo_stack.h"
#include "engine/model/input.h"

namespace jostle::app {

struct LoggedInput {
    std::int64_t step = 0;  ///< The frame at which it came.
    Input input;
    EditRole role = EditRole::Passing;
};

/// Null unless the input is an edit of this kind.
template <class Kind>
const Kind* editOf(const Input& input) {
    return std::get_if<Kind>(std::get_if<Edit>(&input));
}

/// Whether the later of the two overrides the earlier, as two values of one slider do.
bool setSameThing(const Input& a, const Input& b);

/// Whether it is the user's hand on a body, and not a setting.
bool isHandsOn(const Input& input);

/// Whether the branches of a fork could no longer be compared if only one took it.
bool mustBeShared(const Input& input);

/// What the user did, in words that follow "You".
std::string_view deedOf(const Input& input);

}  // namespace jostle::app
