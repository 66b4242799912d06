#include "app/viewer/physics/recording_job.h"

#include <fmt/format.h>

#include "engine/device.h"
#include "engine/recording/recording.h"

namespace jostle::app {

RecordingJob::RecordingJob(std::string path, Script script, std::optional<SceneCamera> camera,
                           std::shared_ptr<const Device> device)
    : path_(std::move(path)),
      job_([this, script = std::move(script), camera, device = std::move(device)](const Cancelled& cancelled) {
          try {
              return write(script, camera, device, cancelled);
          } catch (const std::exception& error) {
              return Notice{0, true, "The recording was not saved", error.what(), {}};
          }
      }) {}

Notice RecordingJob::write(const Script& script, const std::optional<SceneCamera>& camera,
                           const std::shared_ptr<const Device>& device, const Cancelled& cancelled) {
    Scene scene = script.start->scene;
    if (camera) scene.camera = camera;
    RecordingWriter writer(path_, scene,
                           device && device->whyNot(scene.model, scene.params).empty() ? device->key() : "cpu");
    World world(*script.start);
    world.setDevice(device);
    const std::size_t frames = script.marks.size();
    for (std::size_t i = 0; i < frames; ++i) {
        if (i > 0) world.step();
        if (cancelled()) {
            writer.abandon();
            return {0, false, "The recording was not saved", "You cancelled it.", {}};
        }
        if (world.frame().hash != script.marks[i].hash) {
            writer.abandon();
            throw InputError(fmt::format(
                "Frame {} did not come out as before. Was it first simulated on another device, or by another build?",
                i));
        }
        const std::vector<Input> inputs = world.takeDue(script.inputs);
        writer.add(world.frame(), inputs);
        share_ = static_cast<double>(i + 1) / static_cast<double>(frames);
    }
    writer.finish();
    return {0,
            false,
            "The recording is saved",
            fmt::format("{}: {} frames, {:.2f} s.", path_, frames, script.marks.back().time),
            {}};
}

}  // namespace jostle::app
