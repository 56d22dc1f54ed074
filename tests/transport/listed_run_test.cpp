// Runs from lists of primaries, when the journal or the table of cells is too small for a block.
#include "transport/listed_run.hpp"

#include <algorithm>
#include <utility>

#include "transport/support.hpp"

namespace tercet::transport {
namespace {

class ListedRun : public OnEachDevice {
 protected:
  /// Each event has three showers of 100 MeV, and every volume is sensitive.
  Results run_with(uint32_t events, Recording recording, const HarvestSink& sink) {
    // Many threads would get blocks of one primary.
    Device chosen = device();
    chosen.threads = 2;
    const Gun gun{Particle::electron, 100, {-220, 0, 0}, Vec3d{1, 0, 0}};
    Settings settings = complete({.gun = gun, .events = events, .woodcock = false}, model_, chosen);
    const Feed one = gun_feed(model_, settings);
    const Feed three = [&](uint32_t event, std::vector<Primary>& primaries) {
      for (uint32_t k = 0; k < 3; ++k) {
        one(3 * event + k, primaries);
        primaries.back().event = event;
      }
    };
    settings.gun.energy *= 3;
    recording.roles.assign(model_.labels.size(), {.watched = true});
    return run_listed(model_, settings, chosen, three, recording, sink, [](uint64_t) {});
  }

 private:
  Model model_ = load_gdml(data_file("testem3.gdml"));
};

TEST_P(ListedRun, HalvesABlockUntilItsStepsFit) {
  std::vector<double> energies;
  std::size_t calls = 0;
  const auto note = [&](std::span<const Primary> primaries, const Harvest& harvest) {
    for (const Record& record : harvest.read({0, static_cast<uint32_t>(primaries.size())}))
      energies.push_back(record.energy);
    ++calls;
  };
  const auto take = [&] {
    std::ranges::sort(energies);
    return std::pair{std::exchange(energies, {}), std::exchange(calls, 0)};
  };
  const Results roomy = run_with(200, {.stories = true}, note);
  const auto [all, blocks] = take();
  const Results tight = run_with(200, {.stories = true, .most_records = 3000}, note);
  const auto [again, parts] = take();
  EXPECT_GT(parts, blocks);
  EXPECT_TRUE(again == all);
  EXPECT_EQ(tight.deposit, roomy.deposit);
  EXPECT_EQ(tight.volumes, roomy.volumes);
  // One shower alone may exceed the limit.
  EXPECT_EQ(run_with(200, {.stories = true, .most_records = 10}, note).deposit, roomy.deposit);
  EXPECT_TRUE(take().first == all);
}

TEST_P(ListedRun, LosesNoDepositAsTheTableOfCellsGrows) {
  constexpr uint32_t events = 500;
  std::vector<double> sums(events);
  std::size_t cells = 0;
  const Results results =
      run_with(events, {.times{100'000, 1e-4}}, [&](auto /*primaries*/, const Harvest& harvest) {
        for (const CellDeposit& cell : harvest.cells) sums[cell.event] += cell.energy;
        cells += harvest.cells.size();
      });
  EXPECT_GT(cells, 1U << 18U);
  for (uint32_t event = 0; event < events; ++event)
    EXPECT_NEAR(sums[event], results.mev(results.events[event].deposit), 1e-5);
}

TERCET_ON_EACH_DEVICE(ListedRun);

}  // namespace
}  // namespace tercet::transport
