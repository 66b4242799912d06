#include "engine/io/robot/readers.h"

namespace jostle::robot {

void readMjcf(XmlFile& /*file*/, Description& out) {
    refuse(out.place, "this jostle was built without MJCF files: JOSTLE_MJCF needs MuJoCo 3.12.");
}

}  // namespace jostle::robot
