#pragma once

#include <functional>
#include <map>

#include "engine/recording/chunks.h"
#include "engine/recording/recording.h"
#include "engine/recording/table.h"
#include "tests/io/folder.h"

namespace jostle::test {

using Script = std::multimap<std::int64_t, Input>;

/// Simulates, and returns the frames that it wrote.
std::vector<FrameRecord> record(const std::string& path, const Scene& scene, int steps, const Script& script = {});

/// A crate of 2 kg that slides over a floor.
Scene crateScene();

/// The arm at its task, beside every kind of shape and joint, a path and an expectation.
Scene sceneOfEverything();

/// Every kind of input that sceneOfEverything() can take, within 8 steps.
Script scriptOfEverything(const Scene& scene);

/// Large enough to be rounded.
Scene smallCrowd();

BodyIndex bodyNamed(const Model& model, const std::string& name);

/// Is given the kind of a record, its place among those of its kind, and its columns.
using Visit = std::function<void(jrec::ChunkKind, int, jrec::Table&)>;

/// A file's bytes with what `visit` has changed in its records, and with good checksums.
std::string rewritten(const std::string& path, const Visit& visit);

/// By its whole path, such as "poses.position.z".
jrec::Column& columnAt(jrec::Table& table, const std::string& path);

}  // namespace jostle::test
