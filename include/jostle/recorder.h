// Writes another engine's run as a jostle recording, for the debugger. docs/plugin.md is its manual.
#pragma once

#include <jostle/body.h>

namespace jostle::v1 {

/// Add the bodies. Then after each of your steps, move them, add the contacts that it solved, and call endStep().
/// It needs the feature "files". Its functions throw Error.
class JOSTLE_API Recorder {
public:
    /// `engine` says what made the run, such as "Bullet 3.25". The file is begun by the first endStep().
    Recorder(const std::string& path, const std::string& engine, double timeStep, const Vec3& gravity);

    /// Finishes the file if finish() has not, and keeps quiet if that fails.
    ~Recorder();
    Recorder(Recorder&& other) noexcept;
    Recorder& operator=(Recorder&& other) noexcept;
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    /// These two take effect before the step that endStep() next records.
    BodyId addBody(const BodyDesc& body);
    void removeBody(BodyId body);

    /// Two bodies that your engine lets overlap, as at a joint, so that it does not count as penetration.
    void excludePair(BodyId a, BodyId b);

    /// As the step ends. A body that is not moved stays as it was.
    void moveBody(BodyId body, const Pose& pose, const Velocity& velocity);

    /// Open ones too, if you like. A pair may have up to 256.
    void addContact(const Contact& contact);

    /// Measures the step, and looks for events. If a body has left the range of numbers, the run ends there.
    void endStep();

    void finish();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace jostle::v1
