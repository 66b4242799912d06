#include "engine/learn/trained_model.h"
#include "engine/recording/verify.h"
#include "tests/recording/recordings.h"

using namespace jostle;
using namespace jostle::test;

TEST_CASE("A recording holds its presets, its trained models and what was learned") {
    const Folder folder;
    Scene scene = loadScene("materials");
    const auto mine = std::make_shared<TrainedModel>(*scene.model.trained);
    mine->restitution.pairs[0].law.weights[0] = 1.0 / 3;
    const Script script{{1, SetPrior{{0.5, 0.25}}},
                        {2, ResetLearning{}},
                        {3, SetTrainedModel{mine}},
                        {4, SetMaterial{1, 0.3, 0, true}},
                        {5, TeachBounce{0, 2, 1.5}}};
    const std::vector<FrameRecord> frames = record(folder / "run.jrec", scene, 32, script);

    Recording recording(folder / "run.jrec");
    CHECK(*recording.scene().model.trained == *scene.model.trained);
    CHECK(recording.frame(1).prior == PriorWeights{0.5, 0.25});
    const FrameRecord last = recording.frame(32);
    CHECK(*last.model->trained == *mine);
    CHECK(last.model->materials[1].preset == "glass");
    CHECK(last.model->materials[1].restitutionStated);
    CHECK(last.bounces.at(0).shift > 0.1);
    CHECK(last.bounces.at(0).shift == frames.back().bounces.at(0).shift);
    CHECK(!verifyRecording(recording, nullptr, {}).has_value());
}
