#pragma once

#include <memory>

#include "engine/device.h"

namespace jostle {

/// Keeps track of which parts of a simulation are on its device alone, and brings them home when they are needed.
class DeviceLink {
public:
    /// Throws DeviceError, with the state as it was but for its contacts, which are then made anew.
    StepReport step(const Device& device, const std::shared_ptr<const Model>& model, const Params& params, State& state,
                    LastStep& last, bool measured);

    // These do not throw. Of a device that has failed, the warm starts and the last step's contacts are lost.
    void bringState(State& state);
    void bringLastStep(LastStep& last);

    /// Call it before the State, the Model or the parameters change.
    void prepareForChange(State& state);

    /// Brings everything home and frees the device's memory.
    void close(State& state, LastStep& last);

private:
    std::unique_ptr<DeviceWorld> world_;
    bool loaded_ = false, stateAway_ = false, lastStepAway_ = false;
};

}  // namespace jostle
