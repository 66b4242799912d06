#include "gpu/device.h"

#include <algorithm>
#include <utility>

namespace jostle::gpu {
namespace {

class PipelineDevice final : public Device {
public:
    PipelineDevice(std::string key, std::string name, BackendMaker makeBackend, const CpuShare& share)
        : key_(std::move(key)), name_(std::move(name)), makeBackend_(std::move(makeBackend)), share_(share) {}

    [[nodiscard]] std::string_view key() const override { return key_; }
    [[nodiscard]] std::string name() const override { return name_; }
    [[nodiscard]] std::string_view whyNot(const Model& model, const Params& params) const override {
        return whyNotOnGpu(model, params);
    }
    [[nodiscard]] std::unique_ptr<DeviceWorld> makeWorld() const override {
        return makePipeline(makeBackend_(), share_);
    }

private:
    std::string key_, name_;
    BackendMaker makeBackend_;
    CpuShare share_;
};

}  // namespace

std::shared_ptr<const Device> makeDevice(std::string key, std::string name, BackendMaker makeBackend,
                                         const CpuShare& share) {
    return std::make_shared<PipelineDevice>(std::move(key), std::move(name), std::move(makeBackend), share);
}

std::string_view whyNotOnGpu(const Model& model, const Params& params) {
    if (params.solver == SolverKind::Exact) return "the exact solver runs on the CPU only";
    if (model.rods) return "rods run on the CPU only";
    if (params.sleeping) return "sleeping is done on the CPU only";
    if (params.priorAudit) return "the prior is audited on the CPU only";
    if (model.crowd && std::ranges::any_of(model.joints, &Joint::reduced))
        return "a crowd and a robot together run on the CPU only";
    return {};
}

}  // namespace jostle::gpu
