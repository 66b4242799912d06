// In a build without files no Recorder can be made, so its other functions are never reached.
#include <jostle/recorder.h>

namespace jostle::v1 {

struct Recorder::Parts {};

Recorder::Recorder(const std::string& path, const std::string& /*engine*/, double /*timeStep*/,
                   const Vec3& /*gravity*/) {
    throw Error(path + ": this jostle was built without recordings. See JOSTLE_FILES.");
}

Recorder::~Recorder() = default;
Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;

BodyId Recorder::addBody(const BodyDesc& /*body*/) { return kWorld; }
void Recorder::removeBody(BodyId /*body*/) {}
void Recorder::excludePair(BodyId /*a*/, BodyId /*b*/) {}
void Recorder::moveBody(BodyId /*body*/, const Pose& /*pose*/, const Velocity& /*velocity*/) {}
void Recorder::addContact(const Contact& /*contact*/) {}
void Recorder::endStep() {}
void Recorder::finish() {}

}  // namespace jostle::v1
