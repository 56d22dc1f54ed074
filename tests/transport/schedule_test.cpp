// However the work is arranged, a seed gives the same bits.
#include <algorithm>

#include "transport/support.hpp"
#include "transport/tracking/pipeline.hpp"
#include "transport/tracking/step.hpp"
#include "transport/tuning.hpp"

namespace tercet::transport {
namespace {

auto fields(const EventTally& e) {
  return std::tuple{e.deposit,        e.escaped,    e.killed,
                    e.positrons_lost, e.exit_angle, e.primary_exits};
}

auto fields(const Kills& k) {
  return std::tuple{k.volume,        k.count, k.energy, k.example.event, k.example.position.x,
                    k.example.energy};
}

template <class Range>
bool identical(const Range& a, const Range& b) {
  return std::ranges::equal(a, b,
                            [](const auto& x, const auto& y) { return fields(x) == fields(y); });
}

void expect_identical(const Results& a, const Results& b) {
  EXPECT_TRUE(identical(a.events, b.events));
  EXPECT_TRUE(identical(a.kills, b.kills));
  EXPECT_TRUE(a.volumes == b.volumes);
  EXPECT_TRUE(a.materials == b.materials);
  EXPECT_TRUE(a.depth == b.depth);
  EXPECT_EQ(a.effort.charged_steps, b.effort.charged_steps);
  EXPECT_EQ(a.effort.photon_steps, b.effort.photon_steps);
}

Settings barrel_showers(uint32_t events) {
  return {.gun = {Particle::positron, 300, {0, 0, 0}}, .field = {0, 0, 3.8}, .events = events};
}

using Scheduling = OnEachDevice;

TEST_P(Scheduling, QueueSizeAndVisitLengthChangeNothing) {
  const Model model = load_gdml(data_file("barrel.gdml"));
  Settings settings = barrel_showers(600);
  const Results usual = run(model, settings, device());
  for (const auto& [size, steps] : {std::pair{777U, 3U}, {20'000U, 1U}, {300'000U, 1000U}}) {
    settings.queue_size = size;
    settings.steps_per_visit = steps;
    expect_identical(usual, run(model, settings, device()));
  }
  ++settings.seed;
  EXPECT_FALSE(identical(usual.events, run(model, settings, device()).events));
}

TEST_P(Scheduling, NoValueThatTheTunerMayChooseChangesAnything) {
  for (const char* file : {"barrel.gdml", "testem3.gdml", "simple-cms.gdml"}) {
    const Model model = load_gdml(data_file(file));
    const Settings settings = barrel_showers(40);
    const Results usual = run(model, settings, device());
    const tune::Problem problem = tuning_problem(model, settings, device());
    for (const auto& [name, values, ignored] : problem.parameters) {
      for (const Json& value : values) {
        SCOPED_TRACE(name + value.dump() + " in " + file);
        tune::Choice choice = problem.usual();
        choice[name] = value;
        expect_identical(usual, run(model, with_choice(settings, choice), device()));
      }
    }
  }
}

TEST_P(Scheduling, TheMeasuresThatTheBenchmarkSwitchesOffChangeNothing) {
  for (const char* file : {"testem3.gdml", "simple-cms.gdml"}) {
    const Model model = load_gdml(data_file(file));
    EXPECT_NE(model.geometry.repertoire(), Repertoire::any);
    Settings settings = barrel_showers(200);
    const Results usual = run(model, settings, device());
    // A GPU's compiler may round another kernel differently.
    settings.measures = {false, false, false, device().gpu.has_value()};
    expect_identical(usual, run(model, settings, device()));
  }
}

TEST_P(Scheduling, TinyQueuesLoseNoTrack) {
  const Model model = load_gdml(data_file("testem3.gdml"));
  Settings settings{.gun = {Particle::electron, 500, {-220, 0, 0}, Vec3d{1, 0, 0}}, .events = 4};
  const Results usual = run(model, settings, device());
  for (const uint32_t size : {1U, 2U, 7U, 33U}) {
    settings.queue_size = size;
    const Results cramped = run(model, settings, device());
    EXPECT_GT(cramped.effort.parked_tracks, 0) << "queues of " << size << " never filled";
    expect_identical(usual, cramped);
  }
}

TEST_P(Scheduling, ALongRunStartsLikeAShortOne) {
  // Long enough to reuse the GPU's window of events.
  const Model model = load_gdml(data_file("gold-foil.gdml"));
  Settings settings{.gun = {Particle::electron, 15, {-1, 0, 0}, Vec3d{1, 0, 0}},
                    .events = 4'300'000};
  Results longer = run(model, settings, device());
  EXPECT_TRUE(std::ranges::all_of(longer.events, [&](const EventTally& event) {
    const double lost = 2 * electron_mass * static_cast<double>(event.positrons_lost);
    return abs(longer.mev(event.deposit + event.escaped) + lost - 15) < 15e-6;
  }));
  settings.events = 1000;
  longer.events.resize(1000);
  EXPECT_TRUE(identical(longer.events, run(model, settings, device()).events));
}

TERCET_ON_EACH_DEVICE(Scheduling);

TEST(Threads, ChangeNothing) {
  const Model model = load_gdml(data_file("barrel.gdml"));
  const Results one = run(model, barrel_showers(600), choose_device(DeviceRequest::cpu, 1));
  for (const int threads : {2, 3, 16}) {
    expect_identical(one,
                     run(model, barrel_showers(600), choose_device(DeviceRequest::cpu, threads)));
  }
}

/// The plain way: one track at a time, with a stack of those that wait. Slow electrons take an
/// ordinary step here, with no short cut.
void follow_event(const World& world, uint32_t event) {
  std::vector<std::pair<Track, Action>> stack{
      {world.source.primary(world.navigator, event), Action::step}};
  while (!stack.empty()) {
    auto [track, action] = stack.back();
    stack.pop_back();
    while (action == Action::step) {
      action = track.particle == Particle::photon ? step<Motion::photon>(world, track)
                                                  : step<Motion::curved>(world, track);
    }
    if (action == Action::end) continue;
    std::array<Track, 2> products{};
    interact(world, action, track, products.data(), &products[1]);
    for (Track& product : std::span(products).first(products_of(static_cast<uint32_t>(action)))) {
      const Action next = product.particle == Particle::photon
                              ? fly_within_safety<Repertoire::any>(world, product)
                              : Action::step;
      stack.emplace_back(product, next);
    }
  }
}

TEST(Rounds, GiveWhatAPlainStackGives) {
  const Model model = load_gdml(data_file("barrel.gdml"));
  const Results results = run(model, barrel_showers(64), choose_device(DeviceRequest::cpu));
  const auto backend = backend_for(model, results.settings, {}, false);
  Pipeline pipeline(*backend, model, results.settings, 64);
  const World& world = pipeline.workspace().world;
  pipeline.memory().zero(world.scorer.events, 64);
  for (uint32_t event = 0; event < 64; ++event) follow_event(world, event);
  EXPECT_TRUE(
      identical(results.events, std::vector(world.scorer.events, world.scorer.events + 64)));
}

}  // namespace
}  // namespace tercet::transport
