#pragma once

#include "engine/io/writer/draft.h"

namespace jostle::writer {

/// A body of a robot or a crowd, in the scene and in a reading of the draft.
struct Counterpart {
    BodyIndex wanted = 0, read = 0;
    bool placed = true;  ///< Its pose and velocity count.
};

/// The "overrides" that take `read` to the scene's model; an empty object if none is needed. `read` takes them too.
/// A link must come after those that it hangs from. The names lose `prefix`.
Json overridesFor(Draft& draft, std::span<const Counterpart> bodies, std::string_view prefix, Model& read);

}  // namespace jostle::writer
