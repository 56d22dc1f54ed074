#include "transport/sharing/share.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <utility>

#include "core/trace/scope.hpp"
#include "transport/sharing/letter.hpp"
#include "transport/sharing/stopped.hpp"

namespace tercet::transport {
namespace {

using Due = Checkpoints::Due;

// In seconds. Main threads sleep between looks, since they share their cores with the hands.
constexpr double look_for_letters = 1e-3;
constexpr double look_for_signals = 0.02;
constexpr double heartbeat = 0.05;

/// The main thread of a rank, from one checkpoint to the next.
struct Clerk {
  const comm::Group& ranks;
  Crew& crew;
  Checkpoints* checkpoints;
  Due due = Due::nothing;

  void vote() {
    if (checkpoints != nullptr) due = std::max(due, checkpoints->due_here());
  }
};

/// On the other ranks.
class Runner : Clerk {
 public:
  explicit Runner(const Clerk& clerk) : Clerk(clerk) {}

  void run() {
    for (std::vector<Batch> done;; done = crew.collect(heartbeat)) {
      vote();
      send({{crew.take_progress(), due}, std::move(done)}, ranks, 0);
      Letter reply = await_reply();
      if (reply.head.close) return;
      if (reply.head.halt) crew.halt();
      crew.give(std::move(reply.batches));
    }
  }

 private:
  Letter await_reply() {
    const Stopwatch waited;
    while (!ranks.caller()) {
      const double nap = std::clamp(waited.seconds() / 4, 2e-4, 2 * look_for_letters);
      std::this_thread::sleep_for(std::chrono::duration<double>(nap));
      vote();
    }
    return receive_letter(ranks, 0);
  }
};

/// The first rank's part of a run, which outlasts its checkpoints.
struct Desk {
  std::unique_ptr<Deck> deck;
  Balance balance;
  const Progress& progress;
  int awaited;  ///< as in BatchLimits
  uint64_t begun = 0;
  Stopwatch clock;
};

/// On the first rank.
class Dealer : Clerk {
 public:
  Dealer(const Clerk& clerk, Desk& desk) : Clerk(clerk), desk_(desk), begun_(desk.begun) {}

  /// Returns once all batches are back, with the reason if it has stopped dealing.
  Due run() {
    for (bool busy = true;;) {
      const double look = ranks.alone() ? look_for_signals : look_for_letters;
      take_back(0, crew.collect(busy ? 0 : look), crew.take_progress());
      busy = read_letters();
      vote();
      // However short the interval, a run gets on.
      halting_ = due > Due::write || (due == Due::write && desk_.begun > begun_);
      if (halting_) crew.halt();
      crew.give(deal_to(0));
      reply();
      desk_.progress(desk_.begun);
      if (desk_.deck->catch_up()) {
        busy = true;
      } else if (away_ == 0 && std::ssize(unanswered_) == ranks.size() - 1) {
        break;
      }
    }
    for (const int rank : unanswered_) send({{.close = true}}, ranks, rank);
    return due;
  }

 private:
  void take_back(int rank, std::vector<Batch> batches, uint64_t progress) {
    desk_.begun += progress;
    for (Batch& batch : batches) {
      const auto seconds = halting_ ? std::nullopt : std::optional(batch.seconds);
      desk_.balance.returned(rank, batch.visits, seconds, desk_.clock.seconds());
      if (checkpoints != nullptr) checkpoints->allow_for(desk_.awaited * batch.seconds);
      desk_.deck->take_back(std::move(batch));
      --away_;
    }
  }

  /// Returns whether there were any. A rank writes no second letter before it is answered.
  bool read_letters() {
    const std::size_t before = unanswered_.size();
    while (const std::optional<int> rank = ranks.caller()) {
      Letter letter = receive_letter(ranks, *rank);
      due = std::max(due, letter.head.due);
      take_back(*rank, std::move(letter.batches), letter.head.progress);
      unanswered_.push_back(*rank);
    }
    return unanswered_.size() > before;
  }

  std::vector<Batch> deal_to(int rank) {
    std::vector<Batch> batches;
    const double now = desk_.clock.seconds();
    Deck& deck = *desk_.deck;
    while (const auto visits = desk_.balance.next(rank, deck.visits_left(), now)) {
      std::optional<Batch> batch = deck.deal(*visits, halting_);
      if (!batch) break;
      desk_.balance.dealt(rank, batch->visits, now);
      batches.push_back(std::move(*batch));
      ++away_;
    }
    return batches;
  }

  /// A rank with nothing to do is left waiting until there is something.
  void reply() {
    bool dry = false;
    std::erase_if(unanswered_, [&](int rank) {
      const Letter letter{{.halt = halting_}, dry ? std::vector<Batch>() : deal_to(rank)};
      if (desk_.balance.held_by(rank) == 0) {
        dry = true;
        return false;
      }
      send(letter, ranks, rank);
      return true;
    });
  }

  Desk& desk_;
  uint64_t begun_;  ///< before this one took over
  bool halting_ = false;
  int64_t away_ = 0;  ///< batches
  std::vector<int> unanswered_;
};

Tallies merged(const Tallies& own, const comm::Group& ranks) {
  if (ranks.alone()) return own;
  const trace::Scope scope("merge tallies");
  TallyWords words = words_of(own);
  for (auto* sums : {&words.by_label, &words.by_depth, &words.kills, &words.effort})
    ranks.reduce(std::span(*sums));
  ranks.reduce(std::span(words.examples), comm::Reduction::most);
  return tallies_of(std::move(words));
}

[[noreturn]] void stop(Due why, const Ledger& ledger, const comm::Group& ranks) {
  std::string message = fmt::format(
      "stopped {} after {} of {} events; the checkpoint is written, and --resume continues from it",
      why == Due::signal ? "by a signal" : "before the time limit",
      ledger.events.size() - ledger.events_left(), ledger.events.size());
  ranks.broadcast(message);
  throw Stopped(message);
}

void follow_all(const Device& device, const Work& work, const Progress& progress,
                Keeping& keeping) {
  const comm::Group& ranks = device.ranks;
  Ledger& ledger = keeping.ledger;
  const std::vector<int> hands = ranks.gather_everywhere(hands_on(device));
  Desk desk{ranks.first() ? work.deck(ledger, std::reduce(hands.begin(), hands.end())) : nullptr,
            Balance(hands, work.limits), progress, work.limits.awaited};
  const double earlier = ledger.seconds;
  Crew crew(hands_on(device), [&] { return work.hand(ledger); });
  while (true) {
    const Clerk clerk{ranks, crew, keeping.checkpoints};
    Due due = Due::nothing;
    if (ranks.first()) {
      due = Dealer(clerk, desk).run();
      if (ledger.left.empty()) due = Due::nothing;
    } else {
      Runner(clerk).run();
    }
    ledger.tallies.add(merged(crew.take_tallies(), ranks));
    ranks.broadcast(due);
    if (due == Due::nothing) return;
    ledger.seconds = earlier + desk.clock.seconds();
    keeping.save();
    if (due != Due::write) stop(due, ledger, ranks);
  }
}

}  // namespace

Results share_out(const Model& model, const Settings& settings, const Device& device,
                  const Work& work, const Progress& progress, Keeping* keeping) {
  const trace::Scope scope("transport");
  const Stopwatch clock;
  Keeping unkept;
  Keeping& kept = keeping != nullptr ? *keeping : unkept;
  Ledger& ledger = kept.ledger;
  const double earlier = ledger.seconds;
  if (device.ranks.first()) ledger.extend_to(settings.events);
  follow_all(device, work, progress, kept);
  ledger.seconds = earlier + clock.seconds();
  if (!device.ranks.first()) return {.settings = settings};
  Results results = summarise(model, settings, std::move(ledger.events), ledger.tallies);
  results.seconds = ledger.seconds;
  return results;
}

}  // namespace tercet::transport
