#include "app/viewer/ui/census.h"

#include "app/viewer/physics/robot_facts.h"

namespace jostle::app {
namespace {

BodyCensus takeCensus(const Model& model) {
    const std::size_t materials = model.materials.size();
    BodyCensus census{movingBodyCount(model), std::vector<std::size_t>(materials), std::vector<bool>(materials), {}};
    for (BodyIndex i = 0; i < std::ssize(model.bodies); ++i) {
        const BodyInfo& info = model.info[i];
        if (info.shown()) ++census.shown[model.bodies[i].material];
        if (!info.removed) census.used[model.bodies[i].material] = true;
        if (info.carrier) census.carriers.push_back(i);
    }
    return census;
}

}  // namespace

const BodyCensus& Censuses::of(const std::shared_ptr<const Model>& model) {
    if (kept_[latest_].first.lock() != model) latest_ = 1 - latest_;
    if (kept_[latest_].first.lock() != model) kept_[latest_] = {model, takeCensus(*model)};
    return kept_[latest_].second;
}

}  // namespace jostle::app
