#include "core/io/checkpoints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/io/output_folder.hpp"
#include "core/io/summary.hpp"
#include "core/stop_signals.hpp"
#include "core/trace/scope.hpp"

namespace tercet {
namespace {

namespace fs = std::filesystem;

constexpr const char* header_name = "run";

std::string brief(const Json& value) {
  constexpr std::size_t longest = 60;
  if (value.is_null()) return "none";
  const std::string text = value.dump(-1, ' ', true, Json::error_handler_t::replace);
  return text.size() > longest ? text.substr(0, longest) + "..." : text;
}

/// A key that one side lacks counts as null, so a later version can add keys that are null unless
/// used. Returns an empty text if there is no difference.
std::string difference(const std::string& path, const Json& then, const Json& now) {
  if (!then.is_object() || !now.is_object()) {
    if (then == now) return {};
    return fmt::format("{} was {} and is now {}", path, brief(then), brief(now));
  }
  for (const Json* side : {&now, &then}) {
    for (const auto& item : side->items()) {
      const std::string& key = item.key();
      std::string found = difference(path.empty() ? key : fmt::format("{}.{}", path, key),
                                     then.value(key, Json()), now.value(key, Json()));
      if (!found.empty()) return found;
    }
  }
  return {};
}

}  // namespace

Checkpoints::Checkpoints(std::string engine, const CheckpointRequest& request, Device device,
                         Tell tell)
    : engine_(std::move(engine)),
      request_(request),
      device_(std::move(device)),
      tell_(std::move(tell)) {}

void Checkpoints::open(const fs::path& folder) {
  file_ = folder / file_name;
  if (!request_.resume) return;
  std::error_code ignored;
  owns_file_ = device_.ranks.any(fs::exists(fs::symlink_status(file_, ignored)));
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

void Checkpoints::identify(const Json& physics) {
  physics_ = Json::parse(json_text(physics));  // as it will be read back
  if (!earlier_) return;
  const std::string found =
      difference("", earlier_->note(header_name).value("physics", Json()), physics_);
  if (!found.empty()) earlier_->refuse("it is of different physics: " + found);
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
  return clock_.seconds() + 1.5 * longest_gap_ + 2 * longest_write_ + spare >= *request_.time_limit;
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

void Checkpoints::write(const std::function<void(CheckpointWriter&)>& save) {
  const trace::Scope scope("write checkpoint");
  const double began = clock_.seconds();
  earlier_.reset();
  CheckpointWriter writer(file_, device_.ranks);
  writer.note(header_name, {{"engine", engine_},
                            {"version", TERCET_VERSION},
                            {"device", json_of(device_)["kind"]},
                            {"ranks", device_.ranks.size()},
                            {"tuning", tuning_},
                            {"physics", physics_}});
  save(writer);
  const bool anothers = !std::exchange(owns_file_, true) && fs::exists(fs::symlink_status(file_));
  if (anothers && device_.ranks.first()) {
    const fs::path backup = create_backup_folder(file_.parent_path());
    fs::rename(file_, backup / file_name);
    tell_("note", "an earlier run's checkpoint moved to " + backup.string());
  }
  writer.commit();
  written_at_ = clock_.seconds();
  asked_at_ = written_at_;
  longest_write_ = std::max(longest_write_, written_at_ - began);
}

}  // namespace tercet
