#include "engine/io/arm/arm_scene.h"

namespace jostle {

void readArms(const JsonField& /*root*/, const reader::NameTable& /*bodies*/, Scene& /*scene*/) {}
Scene armScene() { return {}; }

}  // namespace jostle
