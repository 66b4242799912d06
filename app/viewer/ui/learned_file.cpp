#include "app/viewer/ui/learned_file.h"

#include <fmt/format.h>

#include "engine/io/atomic_file.h"
#include "engine/io/input_error.h"
#include "engine/io/text_file.h"
#include "engine/learn/model_file.h"
#include "engine/learn/presets.h"

namespace jostle::app {

void saveLearned(const FrameRecord& world, const std::string& path) {
    TrainedModel model = world.model->trained ? *world.model->trained : *shippedModel();
    model.prior = world.prior;
    for (const BounceMemory& memory : world.bounces) {
        model.restitution.pairs.at(memory.pair).law.weights[0] += memory.shift;
    }
    writeFileAtomically(path, writeModel(model));
}

void loadLearned(const Frame& frame, const std::string& path) {
    Model model = *frame.world().model;
    std::vector<std::string> warnings;
    try {
        model.trained = std::make_shared<const TrainedModel>(readModel(path, readTextFile(path), warnings));
    } catch (const InputError& error) {
        frame.send(Tell{true, "No model was loaded", error.what()});
        return;
    }
    frame.edit(SetTrainedModel{model.trained});
    for (std::string& lack : missingLaws(model)) warnings.push_back(std::move(lack));
    std::string text = fmt::format("{} holds until the scene restarts. --trained-model keeps it.", path);
    for (const std::string& warning : warnings) text += '\n' + warning;
    frame.send(Tell{false, "The model is loaded", text});
}

}  // namespace jostle::app
