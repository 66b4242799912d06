#include "engine/device_link.h"

#include <utility>

#include "engine/step.h"

namespace jostle {

StepReport DeviceLink::step(const Device& device, const std::shared_ptr<const Model>& model, const Params& params,
                            State& state, LastStep& last, bool measured) {
    if (!loaded_) {
        StepReport report;
        report.blownUp = findBlownUp(state);
        if (report.blownUp) return report;
    }
    try {
        if (!world_) world_ = device.makeWorld();
        lastStepAway_ = false;
        if (!loaded_) world_->load(model, params, state);
        stateAway_ = loaded_ = true;
        const StepReport report = world_->step(state, last, measured);
        lastStepAway_ = true;
        if (report.blownUp) {
            stateAway_ = lastStepAway_ = loaded_ = false;
            state.contactsStale = true;
        }
        return report;
    } catch (const DeviceError&) {
        state.contactsStale |= stateAway_;
        last.forgetSolve();
        close(state, last);
        throw;
    }
}

void DeviceLink::bringState(State& state) {
    if (!std::exchange(stateAway_, false)) return;
    try {
        world_->fetchState(state);
    } catch (const DeviceError&) {
        state.contacts.clear();
        state.resistances.clear();
        state.contactsStale = true;
        loaded_ = false;
    }
}

void DeviceLink::bringLastStep(LastStep& last) {
    if (!std::exchange(lastStepAway_, false)) return;
    try {
        world_->fetchLastStep(last);
    } catch (const DeviceError&) {
        last.forgetSolve();
    }
}

void DeviceLink::prepareForChange(State& state) {
    bringState(state);
    loaded_ = false;
}

void DeviceLink::close(State& state, LastStep& last) {
    if (!world_) return;
    bringState(state);
    bringLastStep(last);
    *this = {};
}

}  // namespace jostle
