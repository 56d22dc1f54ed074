#include "transport/run.hpp"

#include <algorithm>

#include "transport/sharing/share.hpp"

namespace tercet::transport {
namespace {

/// The most events in a batch: about 20 ms of a thread's work, or what a GPU keeps tallies for.
uint32_t most_events(const Settings& settings, const Device& device) {
  const double most = device.gpu ? 0x1p22 : 5e4 / visits_per_event(settings.gun.energy);
  return static_cast<uint32_t>(clamped<double>(most, 1, settings.events));
}

/// A GPU is half idle while a batch's first showers grow and its last ones end.
BatchLimits limits_for(const Settings& settings, const Device& device) {
  const double most = most_events(settings, device) * visits_per_event(settings.gun.energy);
  if (device.gpu) return {.least = 5e8, .most = most, .untimed = 4e9, .depth = 1};
  return {.least = 1e3, .most = most, .untimed = most, .depth = 2, .awaited = 1};
}

class GunDeck final : public Deck {
 public:
  GunDeck(Ledger& ledger, double energy) : ledger_(&ledger), per_event_(visits_per_event(energy)) {}

  [[nodiscard]] double visits_left() const override {
    return static_cast<double>(ledger_->events_left()) * per_event_;
  }

  std::optional<Batch> deal(double visits, bool halting) override {
    std::vector<Slice>& left = ledger_->left;
    if (halting || left.empty()) return std::nullopt;
    const Slice run = left.front();
    const auto count =
        static_cast<uint32_t>(clamped<double>(std::round(visits / per_event_), 1, run.count));
    left.front() = {run.first + count, run.count - count};
    if (count == run.count) left.erase(left.begin());
    return Batch{.events = {run.first, count}, .visits = count * per_event_};
  }

  void take_back(Batch batch) override {
    const auto [first, count] = batch.events;
    std::ranges::copy(batch.tallies, ledger_->events.begin() + first);
    ledger_->put_back({first + batch.ended, count - batch.ended});
  }

 private:
  Ledger* ledger_;
  double per_event_;
};

/// Each thread has a pipeline of its own, small enough to stay in its cache.
class GunHand final : public Hand {
 public:
  /// The first rank's hands write their events' tallies straight to `all`.
  GunHand(const Model& model, const Settings& settings, const Device& device,
          std::span<EventTally> all)
      : on_gpu_(device.gpu.has_value()),
        all_(all),
        backend_(backend_for(model, settings, device, false)),
        pipeline_(*backend_, model, settings, most_events(settings, device)) {}

  void follow(Batch& batch, const GoOn& go_on) override {
    if (!go_on(0)) return;
    pipeline_.run(batch.events.first, batch.events.count, [&](uint32_t more) {
      batch.ended += more;
      if (!go_on(on_gpu_ ? more : 0)) pipeline_.launch_no_more();
    });
    if (all_.empty()) batch.tallies.resize(batch.ended);
    pipeline_.read_events(batch.events.first, all_.empty()
                                                  ? std::span(batch.tallies)
                                                  : all_.subspan(batch.events.first, batch.ended));
    if (!on_gpu_) go_on(batch.ended);
  }

  Tallies take_tallies() override { return pipeline_.take_tallies(); }

 private:
  bool on_gpu_;
  std::span<EventTally> all_;
  std::unique_ptr<Backend> backend_;
  Pipeline pipeline_;
};

}  // namespace

Results run(const Model& model, const Settings& settings, const Device& device,
            const Progress& progress, Keeping* keeping) {
  const Settings chosen = complete(settings, model, device);
  const Work work{
      limits_for(chosen, device),
      [&](Ledger& ledger, int) { return std::make_unique<GunDeck>(ledger, chosen.gun.energy); },
      [&](Ledger& ledger) {
        return std::make_unique<GunHand>(model, chosen, device, ledger.events);
      }};
  return share_out(model, chosen, device, work, progress, keeping);
}

}  // namespace tercet::transport
