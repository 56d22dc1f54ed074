#include "core/io/checkpoints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/io/json_file.hpp"
#include "core/io/text.hpp"
#include "core/stop_signals.hpp"
#include "core/trace/scope.hpp"

namespace tercet {
namespace {

namespace fs = std::filesystem;

constexpr const char* header_name = "run";
constexpr const char* mark_key = "physics_digest";

std::string brief(const Json& value) {
  constexpr std::size_t longest = 60;
  if (value.is_null()) return "none";
  const std::string text = value.dump(-1, ' ', true, Json::error_handler_t::replace);
  return text.size() > longest ? text.substr(0, longest) + "..." : text;
}

struct Difference {
  std::string path, one, other;
};

/// A key that one side lacks counts as null, so a later version can add keys that are null unless
/// used.
std::optional<Difference> difference(const std::string& path, const Json& one, const Json& other) {
  if (!one.is_object() || !other.is_object()) {
    if (one == other) return std::nullopt;
    return Difference{path, brief(one), brief(other)};
  }
  for (const Json* side : {&other, &one}) {
    for (const auto& item : side->items()) {
      const std::string& key = item.key();
      auto found = difference(path.empty() ? key : fmt::format("{}.{}", path, key),
                              one.value(key, Json()), other.value(key, Json()));
      if (found) return found;
    }
  }
  return std::nullopt;
}

template <class T>
T of_first(T own, const comm::Group& ranks) {
  ranks.broadcast(own);
  return own;
}

/// Throws on every rank if any has `found` that it differs from the first.
void require_agreement(const std::optional<Difference>& found, const comm::Group& ranks) {
  const std::vector<int> differs = ranks.gather_everywhere(found ? 1 : 0);
  const auto rank = static_cast<int>(std::ranges::find(differs, 1) - differs.begin());
  if (rank == ranks.size()) return;
  std::string text;
  if (found) {
    text = fmt::format("{} is {} on rank 0 and {} on rank {}", found->path, found->one,
                       found->other, rank);
  }
  ranks.broadcast(text, rank);
  throw InputError(fmt::format(
      "the ranks share one run, but {}; TERCET_INDEPENDENT=1 runs the copies separately", text));
}

}  // namespace

std::optional<std::string> change_between(const Json& before, const Json& now) {
  const auto found = difference("", before, now);
  if (!found) return std::nullopt;
  return fmt::format("{} was {} and is now {}", found->path, found->one, found->other);
}

Checkpoints::Checkpoints(std::string engine, const CheckpointRequest& request, Device device,
                         Tell tell)
    : engine_(std::move(engine)),
      request_(request),
      device_(std::move(device)),
      tell_(std::move(tell)) {}

Checkpoints Checkpoints::for_next_run(bool resume) const {
  Checkpoints next(engine_, {resume, request_.interval, request_.time_limit}, device_, tell_);
  next.clock_ = clock_;
  next.written_at_ = clock_.seconds();
  next.longest_write_ = longest_write_;
  next.longest_gap_ = longest_gap_;
  return next;
}

void Checkpoints::open(const fs::path& folder) {
  file_ = folder / file_name;
  const std::string own = fs::absolute(file_).lexically_normal().parent_path().string();
  const std::string first = of_first(own, device_.ranks);
  require_agreement(
      own == first ? std::nullopt : std::optional(Difference{"the output folder", first, own}),
      device_.ranks);
  if (!request_.resume) return;
  stamp_ = stamp_of(file_);
  owns_file_ = device_.ranks.any(stamp_.has_value());
  if (!owns_file_) {
    tell_("note",
          fmt::format("there is no {}, so the run starts from the beginning", file_.string()));
    return;
  }
  earlier_ = std::make_unique<CheckpointReader>(file_, device_.ranks);
  const Json engine = earlier_->note(header_name).value("engine", Json());
  if (engine != engine_)
    earlier_->refuse(fmt::format("it is of the engine {}, not \"{}\"", brief(engine), engine_));
}

void Checkpoints::identify(const Json& physics, const Json& addenda) {
  const std::string text = json_text(physics);
  physics_ = Json::parse(text);  // as it will be read back
  require_agreement(difference("", Json::parse(of_first(text, device_.ranks)), physics_),
                    device_.ranks);
  addenda_ = addenda;
  if (!earlier_) return;
  const Json header = earlier_->note(header_name);
  auto change = change_between(header.value("physics", Json()), physics_);
  if (!change) change = change_between(header.value("addenda", addenda), addenda);
  if (change) earlier_->refuse("it is of different physics: " + *change);
}

void Checkpoints::mark(Json& summary) const { summary[mark_key] = digest(json_text(physics_)); }

bool Checkpoints::continues_results() const {
  if (!earlier_) return false;
  try {
    const Json summary = read_json(file_.parent_path() / summary_name);
    return summary.contains(mark_key) && summary[mark_key] == digest(json_text(physics_));
  } catch (const InputError&) {
    return false;
  }
}

Json Checkpoints::earlier_tuning() const {
  if (!earlier_) return {};
  const Json header = earlier_->note(header_name);
  return header.value("device", Json()) == json_of(device_)["kind"] ? header.value("tuning", Json())
                                                                    : Json();
}

bool Checkpoints::near_limit() const {
  if (!request_.time_limit) return false;
  // Until one has been written, nothing says how long that takes.
  const double spare = std::min(0.05 * *request_.time_limit, 300.0);
  const double needed = 1.5 * longest_gap_ + 1.2 * longest_wait_ + 2 * longest_write_;
  return clock_.seconds() + needed + spare >= *request_.time_limit;
}

Checkpoints::Due Checkpoints::due_here() {
  const double now = clock_.seconds();
  longest_gap_ = std::max(longest_gap_, now - asked_at_.value_or(now));
  asked_at_ = now;
  Due own = Due::nothing;
  if (StopSignals::take_request() || now - written_at_ >= request_.interval.value_or(HUGE_VAL))
    own = Due::write;
  if (near_limit()) own = Due::timeout;
  if (StopSignals::received()) own = Due::signal;
  return own;
}

Checkpoints::Due Checkpoints::due() {
  return static_cast<Due>(
      device_.ranks.reduced(static_cast<std::uint64_t>(due_here()), comm::Reduction::most));
}

Checkpoints::Due due_for(Checkpoints* checkpoints, const comm::Group& ranks) {
  if (checkpoints != nullptr) return checkpoints->due();
  return ranks.any(StopSignals::received()) ? Checkpoints::Due::signal : Checkpoints::Due::nothing;
}

void Checkpoints::write(const std::function<void(CheckpointWriter&)>& save) {
  const trace::Scope scope("write checkpoint");
  const double began = clock_.seconds();
  earlier_.reset();
  if (device_.ranks.first()) remove_abandoned_drafts(fs::absolute(file_).parent_path());
  CheckpointWriter writer(file_, device_.ranks);
  writer.note(header_name, {{"engine", engine_},
                            {"version", TERCET_VERSION},
                            {"device", json_of(device_)["kind"]},
                            {"ranks", device_.ranks.size()},
                            {"tuning", tuning_},
                            {"physics", physics_},
                            {"addenda", addenda_}});
  save(writer);
  if (device_.ranks.first() && stamp_of(file_) && !holds_file()) {
    const fs::path backup = create_backup_folder(file_.parent_path());
    fs::rename(file_, backup / file_name);
    tell_("note", "an earlier run's checkpoint moved to " + backup.string());
  }
  stamp_ = writer.commit();
  owns_file_ = true;
  written_at_ = clock_.seconds();
  asked_at_ = written_at_;
  longest_write_ = std::max(longest_write_, written_at_ - began);
}

}  // namespace tercet
