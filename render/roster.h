#pragma once

#include <deque>

#include "render/impostor.h"
#include "render/picture.h"
#include "render/roles.h"

namespace jostle::render {

/// What each picture asks of a model's bodies, in 9 bytes a body. Reading the model itself takes some 400.
struct Roster {
    Roster(const Model& model, bool collisionShapes);

    std::vector<Role> roles;
    std::vector<ImpostorShape> impostors;  ///< By body. Only plain spheres and boxes that forces move have one.
    std::vector<BodyIndex> planes;         ///< Those that are shown.
};

/// Keeps the rosters of the last few models, but not the models.
class Rosters {
public:
    std::shared_ptr<const Roster> of(const Picture& picture);

private:
    struct Entry {
        std::weak_ptr<const Model> model;
        bool collisionShapes = false;
        std::shared_ptr<const Roster> roster;
    };

    std::deque<Entry> entries_;
};

}  // namespace jostle::render
