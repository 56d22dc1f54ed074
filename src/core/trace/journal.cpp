#include "core/trace/journal.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

#include "core/device/ranges.hpp"

namespace tercet::trace {
namespace {

enum class Phase : std::uint8_t { closed, waiting, recording };

struct Log {
  std::mutex mutex;
  ThreadEvents held;
};

/// Global, since scopes are too many to be handed a recorder each.
struct Journal {
  std::mutex switching;
  std::uint64_t first_step = 0;
  std::atomic<std::uint64_t> last_step = 0;
  std::function<void(bool)> switched;
  std::atomic<bool> resting = false;
  std::atomic<bool> has_stepped = false;

  std::mutex listing;
  std::vector<std::shared_ptr<Log>> logs;
};

std::atomic<Phase> phase = Phase::closed;
thread_local std::array<const char*, 4> open_scopes{};
thread_local const char* thread_name = nullptr;
thread_local double step_number = 0;

Journal& the_journal() {
  static Journal instance;
  return instance;
}

void append(const char* name, double value, Event::Type type, Kind kind = Kind::host,
            std::uint64_t since = 0) {
  thread_local const std::shared_ptr<Log> log = [] {
    auto fresh = std::make_shared<Log>();
    fresh->held.thread = gettid();
    const std::scoped_lock lock(the_journal().listing);
    return the_journal().logs.emplace_back(fresh);
  }();
  const std::scoped_lock lock(log->mutex);
  log->held.name = thread_name;
  log->held.events.push_back({now(), name, value, type, kind, since});
}

void switch_phase(Phase from, Phase to) {
  const std::scoped_lock lock(the_journal().switching);
  if (phase != from) return;
  if (from == Phase::recording || to == Phase::recording)
    the_journal().switched(to == Phase::recording);
  phase = to;
}

const char* reach(const char* name, std::uint64_t first, std::uint64_t last) {
  if (phase == Phase::closed) return name;
  Journal& journal = the_journal();
  if (!journal.has_stepped) journal.has_stepped = true;
  step_number = static_cast<double>(first);
  if (first > journal.last_step) {
    switch_phase(phase, Phase::closed);
  } else if (journal.resting) {
    if (phase == Phase::recording) switch_phase(Phase::recording, Phase::waiting);
  } else if (phase == Phase::waiting && last >= journal.first_step) {
    switch_phase(Phase::waiting, Phase::recording);
  }
  return name;
}

}  // namespace

std::uint64_t now() {
  const std::chrono::nanoseconds time = std::chrono::steady_clock::now().time_since_epoch();
  return static_cast<std::uint64_t>(time.count());
}

const char* lasting(const std::string& name) {
  static std::mutex mutex;
  static std::set<std::string> names;
  const std::scoped_lock lock(mutex);
  return names.insert(name).first->c_str();
}

Scope::Scope(const char* name, Kind kind) : name_(name), kind_(kind) {
  if (name == nullptr) return;
  outer_ = std::exchange(open_scopes[static_cast<std::size_t>(kind)], name);
  push_range(name);
  recorded_ = journal::recording();
  if (recorded_) append(name, step_number, Event::Type::begin, kind);
}

Scope::~Scope() {
  if (name_ == nullptr) return;
  if (recorded_) append(name_, 0, Event::Type::end, kind_);
  pop_range();
  open_scopes[static_cast<std::size_t>(kind_)] = outer_;
}

Step::Step(const char* name, std::uint64_t first, std::uint64_t last)
    : Scope(reach(name, first, last), Kind::step) {}

const char* innermost(Kind kind) { return open_scopes[static_cast<std::size_t>(kind)]; }

bool follows_steps() {
  return phase == Phase::recording || (phase == Phase::waiting && !the_journal().resting);
}

void name_thread(const char* name) { thread_name = name; }

void count(const char* name, double value) {
  if (journal::recording()) append(name, value, Event::Type::count);
}

void moved(const char* stage, double bytes) {
  if (journal::recording()) append(stage, bytes, Event::Type::moved);
}

void exchanged(const char* name, std::uint64_t since, std::uint64_t bytes) {
  if (journal::recording())
    append(name, static_cast<double>(bytes), Event::Type::exchanged, Kind::host, since);
}

void worked(const char* unit, double count) {
  if (journal::recording()) append(unit, count, Event::Type::worked);
}

void journal::open(StepRange range, std::function<void(bool)> switched) {
  static_cast<void>(collect());
  the_journal().first_step = range.first;
  the_journal().last_step = range.last;
  the_journal().switched = std::move(switched);
  the_journal().has_stepped = the_journal().resting = false;
  phase = Phase::waiting;
  try {
    if (range.first == 0) switch_phase(Phase::waiting, Phase::recording);
  } catch (...) {
    phase = Phase::closed;  // or the process's next run would be recorded
    throw;
  }
}

void journal::close() { switch_phase(phase, Phase::closed); }

void journal::rest(bool resting) { the_journal().resting = resting; }

void journal::wind_up() { the_journal().last_step = 0; }

bool journal::recording() { return phase == Phase::recording; }

bool journal::has_stepped() { return the_journal().has_stepped; }

std::vector<ThreadEvents> journal::collect() {
  const std::scoped_lock listing(the_journal().listing);
  std::vector<ThreadEvents> all;
  std::erase_if(the_journal().logs, [&](const std::shared_ptr<Log>& log) {
    const bool thread_has_ended = log.use_count() == 1;
    const std::scoped_lock lock(log->mutex);
    if (!log->held.events.empty()) {
      all.push_back(log->held);
      log->held.events.clear();
    }
    return thread_has_ended;
  });
  return all;
}

}  // namespace tercet::trace
