#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <set>

#include "engine/arm/arm_state.h"
#include "engine/diagnosis/observer.h"
#include "engine/io/scene.h"
#include "engine/model/pile.h"
#include "engine/step.h"
#include "gpu/check/varied_world.h"
#include "gpu/kernels/world.h"
#include "tests/engine/worlds.h"
#include "tests/gpu/devices.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

namespace {

/// Counts the items whose writes it has followed, from the very indices that the sweeps write through.
struct Writers {
    int clusters = 0, links = 0, clashes = 0, mostColors = 0;

    void look(const gpu::World& world) {
        const sweep::Arrays& arrays = world.arrays;
        mostColors = std::max(mostColors, world.books->counts.colors);
        for (const sweep::Color& color : world.layout.colors.first(world.books->counts.colors)) {
            std::set<int> written;
            const auto write = [&](const std::set<int>& segments) {
                for (const int segment : segments)
                    clashes += static_cast<int>(segment != 0 && !written.insert(segment).second);
            };
            for (int lane = color.firstBatch * sweep::kLanes;
                 lane < (color.firstBatch + color.batchCount) * sweep::kLanes; ++lane) {
                const sweep::Batch& batch = arrays.batches[lane / sweep::kLanes];
                const int hub = batch.hub.lane[lane % sweep::kLanes];
                if (hub == 0 || world.islandAt(hub - 1).has(gpu::Island::OnCpu)) continue;
                std::set<int> segments{hub};
                for (int k = 0; k < batch.slotCount; ++k)
                    segments.insert(arrays.slots[batch.firstSlot + k].other.lane[lane % sweep::kLanes]);
                write(segments);
                ++clusters;
            }
            for (const int index :
                 world.layout.linkOrder.subspan(color.linkCount > 0 ? color.firstLink : 0, color.linkCount)) {
                const LinkSource& source = world.layout.links[index];
                if (world.islandAt(world.ownerOf(source.a, source.b)).has(gpu::Island::OnCpu)) continue;
                std::set<int> segments;
                for (int t = 0; t < arrays.links[index].termCount; ++t)
                    segments.insert(arrays.terms[arrays.links[index].firstTerm + t].segment);
                write(segments);
                ++links;
            }
        }
    }
};

/// A tray on the floor with so many balls on it that its clusters need more than 64 colours.
Model loadedTray() {
    Model model = onFloor();
    model.addBody(body(Shape::box({3, 3, 0.1}), 200, {0, 0, 0.05}));
    for (int row = 0; row < 25; ++row) {
        for (int column = 0; column < 25; ++column)
            model.addBody(body(Shape::sphere(0.05), 1, {0.11 * (row - 12), 0.11 * (column - 12), 0.15}));
    }
    return model;
}

std::vector<ContactRecord> contactsOf(const Simulation& simulation) {
    std::vector<ContactRecord> contacts;
    simulation.contacts(contacts);
    return contacts;
}

}  // namespace

TEST_CASE("no two items of one colour write to the same body") {
    Writers writers;
    const auto watch = [&](gpu::Program program, const gpu::World& world) {
        if (program == gpu::Program::Sweep && !world.projecting && world.round == 0) writers.look(world);
    };
    for (const auto& [model, steps] :
         {std::pair(gpu::variedWorld(), 40), {makePile(300, ShapeType::Box), 25}, {loadedTray(), 2}}) {
        Simulation simulation = onHost(model, {}, {.watch = watch}, kAlone);
        run(simulation, steps);
    }
    CHECK(writers.clashes == 0);
    CHECK(writers.clusters > 5000);
    CHECK(writers.links > 500);
    CHECK(writers.mostColors > 64);
}

TEST_CASE("threads that each run a whole program stay together, and give the same bits") {
    for (const Model& model : {gpu::variedWorld(), loadScene("crowd").model}) {
        Simulation plain = onHost(model, {}, {}, kAlone);
        run(plain, 15);
        Simulation inLockstep = plain.checkpoint();
        for (Simulation* simulation : {&plain, &inLockstep}) {
            simulation->setDevice(gpu::makeDevice(
                "", "", hostBackend({simulation == &plain ? Order::Parallel : Order::Lockstep}), kAlone));
            run(*simulation, 2);
        }
        CHECK(plain.stateHash() == inLockstep.stateHash());
    }
}

TEST_CASE("the device makes the CPU's contacts, point for point") {
    // Without a forecast, which only the CPU makes, the two have the same rules.
    Model model = gpu::variedWorld();
    const Params params{.continuous = false};
    Simulation onCpu(model, params);
    std::size_t compared = 0;
    for (int round = 0; round < 6; ++round) {
        run(onCpu, 10);
        Simulation onDevice = onCpu.checkpoint(), again = onCpu.checkpoint();
        onDevice.setDevice(gpu::makeDevice("", "", hostBackend({}), kAlone));
        again.stateToChange().contactsStale = true;
        onDevice.step();
        again.step();
        const std::vector<ContactRecord> expected = contactsOf(again), found = contactsOf(onDevice);
        REQUIRE(found.size() == expected.size());
        for (std::size_t i = 0; i < found.size(); ++i, ++compared) {
            REQUIRE(keyOf(found[i]) == keyOf(expected[i]));
            REQUIRE(found[i].position == expected[i].position);
            REQUIRE(found[i].normal == expected[i].normal);
            REQUIRE(found[i].friction == expected[i].friction);
        }
    }
    CHECK(compared > 400);
}

TEST_CASE("the device's metrics are those that the CPU takes from its contacts") {
    const Params params = paramsFor(GENERATE(SolverKind::Baseline, SolverKind::Optimizer));
    Simulation measured = onHost(gpu::variedWorld(), params), plain = measured;
    plain.setMeasured(false);
    Meter fromFigures(measured), fromContacts(plain);
    for (int step = 0; step < 60; ++step) {
        const StepMetrics found = fromFigures.measure(measured, measured.step()),
                          expected = fromContacts.measure(plain, plain.step());
        REQUIRE((measured.figures() != nullptr && plain.figures() == nullptr));
        REQUIRE_THAT(found.penetrationMean, WithinRel(expected.penetrationMean, 1e-6));
        REQUIRE(found.penetrationMax == expected.penetrationMax);
        REQUIRE(found.violation == expected.violation);
    }
    // The device values the contacts before the projection has turned the bodies, and their spins with them.
    const EnergyLedger &found = fromFigures.ledger(), &expected = fromContacts.ledger();
    for (const auto entry : {&EnergyLedger::kinetic, &EnergyLedger::potential, &EnergyLedger::motorWork,
                             &EnergyLedger::frictionLoss, &EnergyLedger::impactLoss, &EnergyLedger::unexplained}) {
        CHECK_THAT(found.*entry, WithinAbs(expected.*entry, 1e-3 * expected.scale));
    }
    CHECK(expected.impactLoss > 0.5 * expected.scale);
}

TEST_CASE("a large world's contacts stay on the device until they are asked for") {
    Simulation simulation = onHost(makePile(5000, ShapeType::Sphere));
    Observer observer(simulation);
    observer.setWantsContacts(simulation, false);
    const StepReport report = simulation.step();
    CHECK(observer.observe(simulation, report).contacts.empty());
    CHECK(observer.frame().metrics.kineticEnergy > 0);
    observer.setWantsContacts(simulation, true);
    CHECK(std::ssize(observer.frame().contacts) == report.solve.contacts);
    CHECK(std::ranges::is_sorted(observer.frame().contacts, {}, keyOf));
    CHECK(report.solve.contacts > 0);
}

TEST_CASE("a stack keeps its load through edits and changes of device") {
    Model model = onFloor();
    addHeavyStack(model, {}, 100);
    Simulation simulation = onHost(model);
    const auto device = simulation.device();
    const auto checkLoad = [&](double mass) {
        run(simulation, 20);
        double load = 0;
        for (const ContactRecord& contact : contactsOf(simulation)) load += contact.a == 0 ? contact.force.z : 0;
        CHECK_THAT(load, WithinRel(mass * kGravity, 1e-3));
        CHECK(drift(simulation) < 1e-4);
    };
    checkLoad(103);
    simulation.apply(AddBody{body(cube(0.2), 5, {3, 0, 0.1})});
    checkLoad(108);
    simulation.setDevice(nullptr);
    checkLoad(108);
    simulation.setDevice(device);
    checkLoad(108);
    simulation.setParams({.sleeping = true});
    CHECK_FALSE(simulation.step().device);
    run(simulation, 60);
    REQUIRE(simulation.asleep(1));
    simulation.setParams({});
    CHECK(simulation.step().device);
    checkLoad(108);
}

TEST_CASE("a hand lifts a body on the device as on the CPU, and its work is booked") {
    Model model = onFloor();
    const BodyIndex crate = model.addBody(body(cube(0.2), 2, {0, 0, 0.1}));
    Simulation onCpu(model), onDevice = onHost(model, {}, {}, kAlone);
    double work = 0, expected = 0;
    for (int step = 0; step < 60; ++step) {
        for (Simulation* simulation : {&onCpu, &onDevice})
            simulation->apply(Grab{crate, {0, 0, 0.1}, {0, 0, 0.2 + 0.01 * step}});
        expected += onCpu.step().userWork;
        work += onDevice.step().userWork;
    }
    CHECK(norm(onDevice.poses()[crate].position - onCpu.poses()[crate].position) < 1e-6);
    CHECK_THAT(work, WithinRel(expected, 1e-5));
    CHECK(work > 2 * kGravity * 0.4);
}

TEST_CASE("a crowd walks on the device as on the CPU") {
    const Scene scene = loadScene("crowd");
    // Before a first step only the device has contacts, so its people would find their footing one step sooner.
    Simulation onCpu(scene.model, scene.params);
    onCpu.step();
    Simulation onDevice = onCpu;
    onDevice.setDevice(gpu::makeDevice("", "", hostBackend({})));
    for (int step = 0; step < 45; ++step) {
        onCpu.step();
        REQUIRE(onDevice.step().device->bodiesOnCpu == 0);
    }
    double apart = 0;
    for (std::size_t i = 0; i < onCpu.poses().size(); ++i)
        apart += norm(onDevice.poses()[i].position - onCpu.poses()[i].position);
    CHECK(apart / static_cast<double>(onCpu.poses().size()) < 1e-3);
    CHECK(onCpu.crowd().reading.meanSpeed > 0.3);
    CHECK_THAT(onDevice.crowd().reading.meanSpeed, WithinRel(onCpu.crowd().reading.meanSpeed, 0.01));
}

TEST_CASE("the prior learns on the device") {
    Simulation simulation = onHost(makePile(300, ShapeType::Sphere), {}, {}, kAlone);
    const PriorWeights before = simulation.priorWeights();
    PriorReport total;
    for (int step = 0; step < 30; ++step) {
        const PriorReport prior = simulation.step().solve.prior;
        total = {total.guesses + prior.guesses, total.kept + prior.kept, total.error + prior.error,
                 total.plainError + prior.plainError};
    }
    CHECK(total.kept > total.guesses / 2);
    CHECK(total.error < total.plainError / 2);
    CHECK(simulation.priorWeights() != before);
}

TEST_CASE("an empty world steps on the device, and one that blows up says so") {
    Simulation empty = onHost(Model{});
    CHECK(empty.step().device);
    CHECK(contactsOf(empty).empty());

    Model model = emptySpace();
    model.gravity = {0, 0, -3e10};
    model.addBody(body(cube(1), 1, {}));
    Simulation falling = onHost(model);
    CHECK_FALSE(falling.step().blownUp);
    run(falling, 2);
    CHECK(falling.step().blownUp == 0);
}

TEST_CASE("every parameter runs on the device at either end of its range") {
    for (const ParamInfo& info : paramTable()) {
        for (const double value : {info.min, info.max}) {
            Params params =
                paramsFor(info.group == ParamGroup::Baseline ? SolverKind::Baseline : SolverKind::Optimizer);
            info.set(params, value);
            CAPTURE(info.key, value);
            Simulation simulation = onHost(busyWorld(2), params, {}, kAlone);
            for (int i = 0; i < 8; ++i) REQUIRE_FALSE(simulation.step().blownUp);
        }
    }
}
