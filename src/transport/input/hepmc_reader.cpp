#include "transport/input/hepmc_reader.hpp"

#include <fmt/format.h>

#include <cctype>

namespace tercet::transport {
namespace {

constexpr std::string_view start_of_3 = "HepMC::Asciiv3-START_EVENT_LISTING";
constexpr std::string_view start_of_2 = "HepMC::IO_GenEvent-START_EVENT_LISTING";

}  // namespace

/// To the next line that is neither blank nor a comment.
bool HepmcReader::advance() {
  while (const auto line = lines_.next()) {
    split_words(*line, words_);
    if (!words_.empty() && !words_[0].starts_with('#')) return true;
  }
  words_.clear();
  return false;
}

void HepmcReader::read_marker() {
  const std::string_view marker = words_[0];
  if (marker.ends_with("-END_EVENT_LISTING")) version_ = 0;
  if (!marker.ends_with("-START_EVENT_LISTING")) return;
  if (marker != start_of_3 && marker != start_of_2) {
    throw lines_.error(lines_.number(),
                       fmt::format("found {}, expected {} or {}", marker, start_of_3, start_of_2));
  }
  version_ = marker == start_of_3 ? 3 : 2;
}

GeneratedEvent HepmcReader::read_event() {
  const auto on_line = [&](uint64_t line, const auto& work) {
    try {
      return work();
    } catch (const InputError& error) {
      throw lines_.error(line, error.what());
    }
  };
  const uint64_t first_line = lines_.number();
  HepmcRecords records = on_line(first_line, [&] { return HepmcRecords(version_, words_); });
  while (advance() && words_[0] != "E" && !at_marker())
    on_line(lines_.number(), [&] { records.add(words_); });
  ++events_;
  return on_line(first_line, [&] { return records.finish(); });
}

std::optional<GeneratedEvent> HepmcReader::next() {
  // Any text may stand outside the events, such as a generator's log, unless it is part of one.
  for (bool more = !words_.empty() || advance(); more; more = advance()) {
    const std::string_view key = words_[0];
    if (key == "E" && version_ != 0) return read_event();
    if (at_marker()) read_marker();
    if ((key == "E" || key == "P") && words_.size() >= 4 &&
        std::isdigit(static_cast<unsigned char>(words_[1][0])) != 0) {
      throw lines_.error(lines_.number(),
                         fmt::format("found a record {}, expected {} before it", key,
                                     version_ == 0 ? start_of_3 : "a record E"));
    }
  }
  if (events_ == 0) {
    throw lines_.error(
        0, fmt::format("found no events, expected HepMC in ASCII, after a line {} or {}",
                       start_of_3, start_of_2));
  }
  if (version_ == 0) return std::nullopt;
  throw lines_.error(
      lines_.number(),
      fmt::format("the file is cut short: its listing has no END_EVENT_LISTING line. "
                  "To run the events that it has, give --events {}",
                  events_));
}

}  // namespace tercet::transport
