#include <oneapi/tbb/task_arena.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "engine/learn/cluster_cases.h"
#include "engine/learn/model_file.h"
#include "engine/learn/online_prior.h"
#include "engine/solver/prior_stage.h"
#include "tests/engine/worlds.h"

using namespace jostle;
using namespace jostle::test;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

namespace {

PriorWeights randomWeights(Random& random, double size) {
    PriorWeights weights{};
    for (double& weight : weights) weight = random.between(-size, size);
    return weights;
}

/// With noise, of which only the first `features` vary.
Lesson randomLesson(Random& random, const PriorWeights& truth, int features = kPriorFeatures) {
    Lesson lesson;
    for (int i = 0; i < features; ++i) lesson.features.at(i) = static_cast<float>(random.between(-1, 1));
    lesson.solved = static_cast<float>(lesson.predictedBy(truth) + random.between(-0.1, 0.1));
    return lesson;
}

/// A scene that the shipped model has not seen, at a time when its bodies are landing.
Simulation busyScene(int index, const Params& params = {}, int steps = 20) {
    Model model = clusterScene(99, index);
    model.trained = shippedModel();
    Simulation simulation(model, params);
    for (int step = 0; step < steps; ++step) simulation.step();
    return simulation;
}

Params withPrior(PriorMode mode, bool learning = true) {
    Params params;
    params.prior = mode;
    params.learning = learning;
    return params;
}

LessonSums lessonsOver(Simulation& simulation, int steps) {
    LessonSums sums;
    for (int step = 0; step < steps; ++step) {
        simulation.step();
        for (const Lesson& lesson : simulation.lessons()) sums.add(lesson);
    }
    return sums;
}

}  // namespace

TEST_CASE("Recursive least squares equals the batch solution") {
    Random random(GENERATE(1, 2, 3));
    const PriorWeights truth = randomWeights(random, 2);
    std::vector<Lesson> lessons;
    SECTION("on random lessons") {
        for (int i = 0; i < 500; ++i) lessons.push_back(randomLesson(random, truth));
    }
    SECTION("on a scene's, whose features are nearly alike") {
        Simulation simulation = busyScene(static_cast<int>(random.between(0, 12)), {}, 0);
        for (int step = 0; step < 40; ++step) {
            simulation.step();
            lessons.insert(lessons.end(), simulation.lessons().begin(), simulation.lessons().end());
        }
    }
    REQUIRE(lessons.size() > 50);
    RecursiveFit recursive;
    recursive.reopen(1 / kPriorPrecision);
    LessonSums batch;
    for (const Lesson& lesson : lessons) {
        recursive.add(lesson);
        batch.add(lesson);
    }
    const PriorWeights expected = batch.fit();
    for (int i = 0; i < kPriorFeatures; ++i) CHECK_THAT(recursive.weights.at(i), WithinAbs(expected.at(i), 1e-8));
}

TEST_CASE("The regression finds the weights that made its lessons") {
    Random random(4);
    const PriorWeights truth = randomWeights(random, 2);
    LessonSums sums;
    for (int i = 0; i < 4000; ++i) sums.add(randomLesson(random, truth));
    // Noise of 0.058 over features of 0.58 leaves 0.0016 in each weight.
    for (int i = 0; i < kPriorFeatures; ++i) CHECK_THAT(sums.fit().at(i), WithinAbs(truth.at(i), 0.007));
    CHECK_THAT(sums.errorOf({}), WithinAbs(1, 1e-12));
}

TEST_CASE("Online learning stays finite and bounded over a million updates") {
    // Features that never vary are what makes forgetting overflow. Two that are always equal do the same.
    const int features = GENERATE(kPriorFeatures, 3);
    Random random(5);
    PriorWeights truth = randomWeights(random, 1);
    OnlinePrior prior;
    std::array<Lesson, 25> lessons;
    for (int step = 0; step < 40'000; ++step) {
        if (step == 30'000) truth = randomWeights(random, 1);
        for (Lesson& lesson : lessons) {
            lesson = randomLesson(random, truth, features);
            if (features == 3)
                lesson.features[4] = lesson.features[3] = static_cast<float>(random.between(-0.01, 0.01));
        }
        prior.learn(lessons);
    }
    REQUIRE(prior.fit().sound());
    for (int i = 0; i < kPriorFeatures; ++i) {
        CHECK(prior.fit().covariance.at(i).at(i) <= 2);
        CHECK(std::abs(prior.weights().at(i)) < 3);
        if (i < features) CHECK_THAT(prior.weights().at(i), WithinAbs(truth.at(i), 0.02));
    }
}

TEST_CASE("A lesson that is not finite leaves the weights as they were") {
    OnlinePrior prior;
    Lesson lesson{{1, 1}, NAN};
    prior.learn({&lesson, 1});
    CHECK(prior.weights() == kAnalyticPrior);
    CHECK(prior.fit().sound());
}

TEST_CASE("The prior recovers from noise in its weights within 10 frames of a busy scene") {
    const int index = GENERATE(range(0, 9));
    const double noise = GENERATE(3, 100);
    CAPTURE(index, noise);
    Random random(index);
    Simulation simulation = busyScene(index, {}, 18), untouched = simulation;
    PriorWeights corrupt = randomWeights(random, noise);
    for (int i = 0; i < kPriorFeatures; ++i) corrupt.at(i) += simulation.priorWeights().at(i);
    corrupt[feature::kShared] += 3 * noise;  // Or the draws might cancel, as the features are much alike.
    simulation.apply(SetPrior{corrupt});
    lessonsOver(simulation, 10);
    lessonsOver(untouched, 10);
    const PriorWeights sound = untouched.priorWeights();

    // A scene can be nearly at rest by now, so another of its kind adds to the evidence.
    Simulation kindred = busyScene(index + 9, {}, 18);
    LessonSums later = lessonsOver(untouched, 36);
    later.add(lessonsOver(kindred, 30));
    REQUIRE(later.count() > 30);
    CHECK(later.errorOf(corrupt) > 1.5 * later.errorOf(sound));
    CHECK(later.errorOf(simulation.priorWeights()) < 1.15 * later.errorOf(sound));
}

TEST_CASE("A stack that is put down at rest gets no guess") {
    Model model = onFloor();
    addHeavyStack(model, {}, 10);
    CHECK(hashAfter(Simulation(model), 60) == hashAfter(Simulation(model, withPrior(PriorMode::Off)), 60));
}

TEST_CASE("The shipped prior guesses unseen scenes' impulses better than the analytic guess does") {
    LessonSums sums;
    for (int index = 0; index < 6; ++index) {
        Simulation simulation = busyScene(index, withPrior(PriorMode::Analytic), 0);
        sums.add(lessonsOver(simulation, 45));
    }
    CHECK(sums.errorOf(shippedModel()->prior) < 0.9 * sums.errorOf(kAnalyticPrior));
    CHECK(sums.errorOf(shippedModel()->prior) < 1.05 * sums.errorOf(sums.fit()));
}

TEST_CASE("A box that lands flat has its blow shared among its corners") {
    Model model = onFloor();
    model.gravity = {};
    model.addBody(body(cube(0.2), 3, {0, 0, 0.1}, {{0, 0, -2}, {}}));
    Simulation simulation(model);
    simulation.apply(SetPrior{{0, 1}});
    const PriorReport report = simulation.step().solve.prior;
    CHECK(report.guesses == 4);
    std::vector<ContactRecord> contacts;
    simulation.contacts(contacts);
    const double quarter = 3 * 2 / model.dt / 4;
    CHECK(report.kept == 4);
    for (const ContactRecord& contact : contacts) {
        CHECK_THAT(std::abs(contact.predicted.z), WithinRel(quarter, 1e-5));
    }
}

TEST_CASE("Every guess that is kept lies in its friction cone") {
    Random random(6);
    Simulation simulation = busyScene(GENERATE(1, 3), withPrior(PriorMode::On, false));
    std::vector<ContactRecord> contacts;
    int guessed = 0;
    for (int step = 0; step < 10; ++step) {
        Simulation plain = simulation;
        plain.setParams(withPrior(PriorMode::Off));
        plain.step();
        std::vector<ContactRecord> plainContacts;
        plain.contacts(plainContacts);
        simulation.apply(SetPrior{randomWeights(random, 1)});
        simulation.step();
        simulation.contacts(contacts);
        REQUIRE(contacts.size() == plainContacts.size());
        for (std::size_t i = 0; i < contacts.size(); ++i) {
            const Vec3 guess = cast<double>(contacts[i].predicted), &normal = contacts[i].normal;
            if (plainContacts[i].predicted != Vec3f{} || guess == Vec3{}) continue;
            ++guessed;
            CHECK(norm(cross(guess, normal)) <= (contacts[i].friction + 1e-5) * dot(guess, normal));
        }
    }
    CHECK(guessed > 20);
}

TEST_CASE("A wrong model changes no answer: the solve reaches the same tolerance") {
    // Without friction the velocities have only one answer.
    const double size = GENERATE(0.5, 3, 1e6);
    Random random(7);
    Model model = onFloor(0);
    addSwarm(model, 3, 2, {0, 0, 0.65});
    Params params = withPrior(PriorMode::Off, false);
    params.sweeps = 1000;
    Simulation plain(model, params);
    params.prior = PriorMode::On;
    int guesses = 0, kept = 0;
    for (int step = 0; step < 40; ++step) {
        Simulation wrong = plain;
        wrong.setParams(params);
        wrong.apply(SetPrior{randomWeights(random, size)});
        const SolveReport solve = wrong.step().solve;
        plain.step();
        CHECK(solve.residual <= params.newtonThreshold);
        for (std::size_t i = 0; i < model.bodies.size(); ++i) {
            CHECK(norm(wrong.velocities()[i].linear - plain.velocities()[i].linear) < 1e-4);
        }
        guesses += solve.prior.guesses;
        kept += solve.prior.kept;
    }
    REQUIRE(guesses > 30);
    if (size > 1000) CHECK(kept == 0);
}

TEST_CASE("What is learned is state: it is the same on any number of threads, and after a checkpoint") {
    const auto learned = [](int threads) {
        return tbb::task_arena(threads).execute([] { return busyScene(1, {}, 30).priorWeights(); });
    };
    CHECK(learned(1) == learned(4));
    Simulation resumed = busyScene(1).checkpoint();
    lessonsOver(resumed, 10);
    CHECK(resumed.priorWeights() == learned(1));

    CHECK(resumed.priorWeights() != shippedModel()->prior);
    resumed.apply(ResetLearning{});
    CHECK(resumed.priorWeights() == shippedModel()->prior);
    CHECK(busyScene(1, withPrior(PriorMode::On, false)).priorWeights() == shippedModel()->prior);
    CHECK_THROWS_AS(resumed.apply(SetPrior{{NAN}}), std::invalid_argument);
}

TEST_CASE("Counting the sweeps saved changes no result") {
    Params params;
    params.priorAudit = true;
    Simulation audited = busyScene(2, params, 15), plain = busyScene(2, {}, 15);
    CHECK(audited.step().solve.prior.sweepsSaved != 0);
    CHECK(plain.step().solve.prior.sweepsSaved == 0);
    CHECK(audited.stateHash() == plain.stateHash());

    const std::array<float, 4> slow{64, 16, 4, 1}, ahead{8, 2, 0.5F, 0.125F};
    CHECK_THAT(sweepsSavedBy(slow, ahead), WithinAbs(1.5, 1e-6));
    CHECK_THAT(sweepsSavedBy(ahead, slow), WithinAbs(-1.5, 1e-6));
}
