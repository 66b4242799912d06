// The writers of a scene's lists. Each brings its part of the draft into line with the scene.
#pragma once

#include "engine/diagnosis/frame_record.h"
#include "engine/io/writer/draft.h"

namespace jostle::writer {

Json describeShape(const Shape& shape);
Json describeColor(const Vec3f& color);

/// `start` is the position at which a spring rests unless it says otherwise. A ball joint's target is turned by `axes`.
Json describeDrive(const Joint& joint, double start, const Mat3& axes);

// These need no reading of the draft, and leave it fit to be read.
void writeOwnMaterials(Draft& draft);
void writeBodies(Draft& draft);
void updateJoints(Draft& draft);
void listRobots(Draft& draft);
void listCrowd(Draft& draft);
void writeRods(Draft& draft);
void writeReferences(Draft& draft);
void writeSettings(Draft& draft);

// These add what a reading of the draft shows to be missing.
void addJoints(Draft& draft);
void adjustRobots(Draft& draft);
void adjustCrowd(Draft& draft);
void addPairs(Draft& draft);

/// The model that starts as the frame ends.
Model modelAt(const FrameRecord& frame, std::vector<std::string>& warnings);

}  // namespace jostle::writer
