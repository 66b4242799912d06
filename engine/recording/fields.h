// The names under which recordings hold the engine's types. A name that has been released never changes its meaning.
#pragma once

#include "engine/recording/field.h"
#include "engine/recording/recording.h"

namespace jostle::jrec {

// In shape_fields.cpp.
void keep(const Field& field, Shape& shape);

// In model_fields.cpp.
void keep(const Field& field, Material& material);
void keep(const Field& field, CollisionFilter& filter);
void keep(const Field& field, Path& path);
void keep(const Field& field, JointDrive& drive);
void keep(const Field& field, CrowdSettings& settings);
void keep(const Field& field, TrainedModel& trained);
void keep(const Field& field, PriorWeights& weights);
void keep(const Field& field, Model& model);

// In rod_fields.cpp.
void keep(const Field& field, std::shared_ptr<const RodSet>& rods);

// In input_fields.cpp.
void keep(const Field& field, SolverKind& solver);
void keep(const Field& field, Params& params);
void keep(const Field& field, ArmCommand& command);
void keep(const Field& field, Event& event);

/// Reading drops those that set a parameter which no longer exists.
void keep(const Field& field, std::vector<Input>& inputs);

/// What decides whether hashes can be compared.
struct Origin {
    std::string build, instructionSet, device;
};

/// Of this program, on this processor.
Origin originOn(std::string_view device);

/// All but its model.
void keepScene(const Field& root, Scene& scene, Origin& origin, bool& rounded);

// In frame_fields.cpp. A frame has two records: what is read for all frames when the file opens, and the rest.

struct Summary {
    FrameFigures figures;
    std::vector<Event> events;
    std::vector<Input> inputs;
    int model = 0;  ///< Its place among the file's.
};

Summary summaryOf(const FrameRecord& frame, std::span<const Input> inputs, int model);
void keep(const Field& field, Summary& summary);

/// What a frame's record takes from the frame before. It is empty for a key.
struct Precedent {
    std::vector<Pose> poses;
    std::vector<Twist> velocities;
    std::vector<ContactKey> contacts;  ///< Only for writing.
    std::vector<Vec3> curvatures;
};

void writeFrame(const Field& root, const FrameRecord& frame, const Precedent& last);
Precedent precedentOf(const FrameRecord& frame);

/// Leaves alone what the Summary holds.
void readFrame(const Field& root, FrameRecord& frame, const Precedent& last);
Precedent readPrecedent(const Field& root);

}  // namespace jostle::jrec
