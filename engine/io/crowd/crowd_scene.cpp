#include "engine/io/crowd/crowd_scene.h"

namespace jostle {

void layOutCrowd(Scene& /*scene*/, const CrowdSettings& /*settings*/) {}
void readCrowd(const JsonField& /*field*/, Scene& /*scene*/) {}
Scene crowdScene() { return {}; }

}  // namespace jostle
