#pragma once

#include <memory>

#include "engine/diagnosis/frame_record.h"

namespace jostle {

/// Raises events from a run's frames. A copy goes on alike.
class Watch {
public:
    Watch();
    ~Watch();
    Watch(const Watch& other);
    Watch& operator=(const Watch& other);
    Watch(Watch&&) noexcept;
    Watch& operator=(Watch&&) noexcept;

    /// Call it after every step, also one that blew up.
    std::vector<Event> observe(const FrameRecord& frame);

    /// The memory that a copy takes.
    [[nodiscard]] std::size_t bytes() const;

private:
    struct Memory;
    std::unique_ptr<Memory> memory_;
};

}  // namespace jostle
