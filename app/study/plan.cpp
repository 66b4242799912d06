#include "app/study/plan.h"

#include "app/commands/output.h"

namespace jostle::app {

// The model goes into the scene here, so that its file is read and warned of once, and not in every run.
void Plan::add(Job job) {
    if (!scenes.contains(job.scene)) {
        Scene scene = loadSceneAndWarn(job.scene, job.options.floating);
        job.options.applyTrainedModel(scene);
        scenes.emplace(job.scene, std::move(scene));
    }
    job.options.trainedModel.reset();
    jobs.push_back(std::move(job));
}

}  // namespace jostle::app
