// Where whole steps run when they do not run on the CPU. gpu/ has the back ends.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/model/params.h"
#include "engine/report.h"

namespace jostle {

struct LastStep;
struct State;

/// A Device could not do its work. The message says why.
class DeviceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// One simulation's world on a device. All its functions throw DeviceError if that fails.
class DeviceWorld {
public:
    DeviceWorld() = default;
    virtual ~DeviceWorld() = default;
    DeviceWorld(const DeviceWorld&) = delete;
    DeviceWorld& operator=(const DeviceWorld&) = delete;
    DeviceWorld(DeviceWorld&&) = delete;
    DeviceWorld& operator=(DeviceWorld&&) = delete;

    /// Takes a whole State, before a first step and after any change but to the grab.
    virtual void load(const std::shared_ptr<const Model>& model, const Params& params, const State& state) = 0;

    /// Brings `state` and `last` up to date, but for what the two fetches give. If it throws, they are as they were.
    /// With `measured`, it also gives LastStep::figures.
    virtual StepReport step(State& state, LastStep& last, bool measured) = 0;

    /// The contacts, the resistances and the solver's memory. After a step that failed, they still serve as warm
    /// starts.
    virtual void fetchState(State& state) = 0;

    /// The solved contacts, their outcomes and the islands.
    virtual void fetchLastStep(LastStep& last) = 0;
};

/// Several threads may use one at once.
class Device {
public:
    Device() = default;
    virtual ~Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    Device(Device&&) = delete;
    Device& operator=(Device&&) = delete;

    /// As results and recordings name it.
    [[nodiscard]] virtual std::string_view key() const = 0;

    /// For people: the card's name.
    [[nodiscard]] virtual std::string name() const = 0;

    /// Why such a world stays on the CPU; empty if it does not.
    [[nodiscard]] virtual std::string_view whyNot(const Model& model, const Params& params) const = 0;

    [[nodiscard]] virtual std::unique_ptr<DeviceWorld> makeWorld() const = 0;
};

}  // namespace jostle
