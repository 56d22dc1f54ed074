#include "transport/listed_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/errors.hpp"
#include "core/io/room.hpp"
#include "transport/sharing/share.hpp"

namespace tercet::transport {
namespace {

/// In a batch, and likewise its events.
uint32_t most_primaries(const Device& device) { return device.gpu ? 1U << 20U : 1U << 14U; }

/// About 50 ms of a thread's work, or enough to keep a GPU busy.
BatchLimits limits_for(const Device& device) {
  if (device.gpu) return {.least = 2e8, .most = 1e9, .untimed = 1e9, .depth = 2, .awaited = 2};
  return {.least = 1e3, .most = 1e5, .untimed = 1e5, .depth = 2, .awaited = 2};
}

/// The records or cells of a batch. The first rank may have to hold two batches for every hand.
double most_entries(const Device& device, bool stories, int hands) {
  if (!device.gpu) return std::min(0x1p17, 0x1p24 / hands);
  return (stories ? 0x1p25 : 0x1p22) / (hands * std::min(hands, 4));
}

void add_events(std::span<const EventTally> more, std::span<EventTally> sums) {
  for (std::size_t i = 0; i < more.size(); ++i) {
    sums[i].deposit += more[i].deposit;
    sums[i].escaped += more[i].escaped;
    sums[i].killed += more[i].killed;
    sums[i].positrons_lost += more[i].positrons_lost;
  }
}

/// Cuts a feed into batches, and passes their hits on in order. No more than two for each hand are
/// away or waiting for their turn, which bounds the memory.
class ListDeck final : public Deck {
 public:
  struct Rules {
    uint32_t most_primaries;
    double most_entries;
    uint64_t hands;
    bool splits_events;  ///< between batches
  };

  /// Without a `sink` there are no hits.
  ListDeck(Ledger& ledger, const Feed& feed, const HarvestSink* sink, const Rules& rules)
      : ledger_(&ledger),
        feed_(&feed),
        sink_(sink),
        rules_(rules),
        events_(static_cast<uint32_t>(ledger.events.size())),
        most_visits_(sink != nullptr ? rules.most_entries / 4 : infinity),
        first_event_(events_ - static_cast<uint32_t>(ledger.events_left())) {
    for (; next_event_ < first_event_; event_.clear()) feed(next_event_++, event_);
    refill();
  }

  /// The events that are still unread are taken to be like those so far.
  [[nodiscard]] double visits_left() const override {
    const double each = visits_read_ / std::max(1U, next_event_ - first_event_);
    return visits_read_ - visits_dealt_ + each * (events_ - next_event_);
  }

  std::optional<Batch> deal(double visits, bool halting) override {
    const auto has_more = [&] { return !event_.empty() && !(halting && dealt_ == 0); };
    // The first batches are small, since only they can tell how many hits to expect.
    const uint64_t lead = passed_on_ > 0 ? 2 * rules_.hands : rules_.hands;
    if (!has_more() || (sink_ != nullptr && batches_ >= passed_on_ + lead)) return std::nullopt;
    const uint32_t first = current_event();
    Batch batch{.number = batches_++};
    const auto is_full = [&] {
      return batch.visits >= std::min(visits, most_visits_) ||
             batch.primaries.size() >= rules_.most_primaries ||
             current_event() - first >= rules_.most_primaries;
    };
    do {
      batch.primaries.push_back(event_[dealt_++]);
      batch.visits += visits_per_event(batch.primaries.back().energy);
      if (dealt_ == event_.size()) refill();
    } while (has_more() && !(is_full() && (rules_.splits_events || dealt_ == 0)));
    batch.events = {first, batch.primaries.back().event - first + 1};
    batch.ended = current_event() - first;
    visits_dealt_ += batch.visits;
    return batch;
  }

  void take_back(Batch batch) override {
    add_events(batch.tallies, std::span(ledger_->events).subspan(batch.events.first));
    if (sink_ == nullptr) return;
    double entries = 1;
    for (const Batch::Part& part : batch.parts)
      entries += static_cast<double>(part.harvest.starts.back() + part.harvest.cells.size());
    most_visits_ = batch.visits * rules_.most_entries / entries;
    const uint64_t number = batch.number;
    waiting_.emplace(number, std::move(batch));
  }

  bool catch_up() override {
    const auto ready = waiting_.extract(passed_on_);
    if (!ready) return false;
    std::span<const Primary> rest = ready.mapped().primaries;
    for (const Batch::Part& part : ready.mapped().parts) {
      (*sink_)(rest.first(part.primaries), part.harvest);
      rest = rest.subspan(part.primaries);
    }
    ++passed_on_;
    return true;
  }

 private:
  /// The first that is not wholly dealt.
  [[nodiscard]] uint32_t current_event() const {
    return event_.empty() ? events_ : next_event_ - 1;
  }

  /// Reads on to the next event that has primaries.
  void refill() {
    event_.clear();
    dealt_ = 0;
    while (event_.empty() && next_event_ < events_) (*feed_)(next_event_++, event_);
    for (const Primary& primary : event_) visits_read_ += visits_per_event(primary.energy);
    ledger_->left.clear();
    ledger_->put_back({current_event(), events_ - current_event()});
  }

  Ledger* ledger_;
  const Feed* feed_;
  const HarvestSink* sink_;
  Rules rules_;
  uint32_t events_;
  double most_visits_;  ///< whose hits are expected to fit
  uint32_t first_event_, next_event_ = 0;
  std::vector<Primary> event_;
  std::size_t dealt_ = 0;  ///< of that event's primaries
  double visits_read_ = 0, visits_dealt_ = 0;
  uint64_t batches_ = 0, passed_on_ = 0;
  std::map<uint64_t, Batch> waiting_;
};

class ListHand final : public Hand {
 public:
  ListHand(const Model& model, const Settings& settings, const Device& device,
           const Recording& recording)
      : traced_(!recording.roles.empty()),
        tracer_(model, settings, device, recording,
                std::min(settings.events, most_primaries(device))),
        tallies_(tracer_.follow({}).tallies) {}

  /// A batch is never cut short, since hits are written in the order of their events.
  void follow(Batch& batch, const GoOn& go_on) override {
    batch.tallies.resize(batch.events.count);
    follow_part(batch.primaries, batch);
    if (!traced_) batch.primaries = {};
    go_on(batch.ended);
  }

  Tallies take_tallies() override { return std::exchange(tallies_, tracer_.follow({}).tallies); }

 private:
  /// Halves a list until its records fit.
  void follow_part(std::span<const Primary> primaries, Batch& batch) {
    const Primary& first = primaries.front();
    std::vector<EventTally> events(primaries.back().event - first.event + 1);
    Harvest harvest = tracer_.follow(primaries, first.event, events);
    if (harvest.fits) {
      tallies_.add(std::exchange(harvest.tallies, {}));
      add_events(events, std::span(batch.tallies).subspan(first.event - batch.events.first));
      if (traced_)
        batch.parts.push_back({static_cast<uint32_t>(primaries.size()), std::move(harvest)});
      return;
    }
    if (primaries.size() == 1) {
      throw InputError(fmt::format(
          "the steps of a {:g} MeV {} in event {} do not fit in memory; use --hits cells, a longer "
          "--cut, or on the CPU fewer --threads",
          first.energy, name_of(first.particle), first.event));
    }
    const std::size_t half = primaries.size() / 2;
    follow_part(primaries.first(half), batch);
    follow_part(primaries.subspan(half), batch);
  }

  bool traced_;
  Tracer tracer_;
  Tallies tallies_;
};

}  // namespace

Results run_listed(const Model& model, const Settings& settings, const Device& device,
                   const Feed& feed, Recording recording, const HarvestSink& sink,
                   const Progress& progress, Keeping* keeping) {
  const bool traced = !recording.roles.empty();
  // A thread holds its journal, and up to two batches that wait for their turn.
  if (!device.gpu && recording.most_records == 0) {
    const auto in_node = static_cast<unsigned>(device.threads * device.neighbours);
    recording.most_records = host_memory_bytes() / 4 / in_node / sizeof(Record);
  }
  const auto deck = [&](Ledger& ledger, int hands) {
    const ListDeck::Rules rules{most_primaries(device),
                                most_entries(device, recording.stories, hands),
                                static_cast<uint64_t>(hands), !traced || recording.stories};
    return std::make_unique<ListDeck>(ledger, feed, traced ? &sink : nullptr, rules);
  };
  const auto hand = [&](Ledger& /*ledger*/) {
    return std::make_unique<ListHand>(model, settings, device, recording);
  };
  Results results =
      share_out(model, settings, device, {limits_for(device), deck, hand}, progress, keeping);
  results.has_exit_angles = false;
  return results;
}

}  // namespace tercet::transport
