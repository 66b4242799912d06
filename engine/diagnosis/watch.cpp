#include "engine/diagnosis/watch.h"

namespace jostle {

struct Watch::Memory {};

Watch::Watch() : memory_(std::make_unique<Memory>()) {}
Watch::~Watch() = default;
Watch::Watch(const Watch& other) : memory_(std::make_unique<Memory>(*other.memory_)) {}
Watch& Watch::operator=(const Watch& other) { return *this = Watch(other); }
Watch::Watch(Watch&&) noexcept = default;
Watch& Watch::operator=(Watch&&) noexcept = default;

std::vector<Event> Watch::observe(const FrameRecord& /*frame*/) { return {}; }

std::size_t Watch::bytes() const { return sizeof(Memory); }

}  // namespace jostle
