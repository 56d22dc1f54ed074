#include "transport/input/hepmc_reader.hpp"

#include <fmt/format.h>

#include <cctype>

#include "core/errors.hpp"
#include "core/io/words.hpp"

namespace tercet::transport {
namespace {

constexpr std::string_view start_of_3 = "HepMC::Asciiv3-START_EVENT_LISTING";
constexpr std::string_view start_of_2 = "HepMC::IO_GenEvent-START_EVENT_LISTING";

/// Of a record's key, which is one letter.
std::string_view in_capitals(std::string_view key) {
  constexpr std::string_view capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  const bool is_small = key.size() == 1 && key[0] >= 'a' && key[0] <= 'z';
  return is_small ? capitals.substr(static_cast<std::size_t>(key[0] - 'a'), 1) : key;
}

}  // namespace

/// To the next line that is neither blank nor a comment.
bool HepmcReader::advance() {
  while (const auto line = lines_.next()) {
    split_words(*line, words_);
    if (words_.empty() || words_[0].starts_with('#')) continue;
    if (version_ != 0) words_[0] = in_capitals(words_[0]);
    return true;
  }
  words_.clear();
  return false;
}

bool HepmcReader::at_marker() const { return same_word(words_[0].substr(0, 7), "HepMC::"); }

void HepmcReader::read_marker() {
  const std::string marker = lower_case(words_[0]);
  if (marker.ends_with("-end_event_listing")) version_ = 0;
  if (!marker.ends_with("-start_event_listing")) return;
  if (!same_word(marker, start_of_3) && !same_word(marker, start_of_2)) {
    lines_.fail(fmt::format("found {}, expected {} or {}", words_[0], start_of_3, start_of_2));
  }
  version_ = same_word(marker, start_of_3) ? 3 : 2;
}

GeneratedEvent HepmcReader::read_event() {
  const auto on_line = [&](uint64_t line, const auto& work) {
    try {
      return work();
    } catch (const InputError& error) {
      lines_.refuse(line, error.what());
    }
  };
  const uint64_t first_line = lines_.line_number();
  HepmcRecords records = on_line(first_line, [&] { return HepmcRecords(version_, words_); });
  while (advance() && words_[0] != "E" && !at_marker())
    on_line(lines_.line_number(), [&] { records.add(words_); });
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
      lines_.fail(fmt::format("found a record {}, expected {} before it", key,
                              version_ == 0 ? start_of_3 : "a record E"));
    }
  }
  if (events_ == 0) {
    lines_.refuse(0, fmt::format("found no events, expected HepMC in ASCII, after a line {} or {}",
                                 start_of_3, start_of_2));
  }
  if (version_ == 0) return std::nullopt;
  lines_.fail(
      fmt::format("the file is cut short: its listing has no END_EVENT_LISTING line. "
                  "To run the events that it has, give --events {}",
                  events_));
}

}  // namespace tercet::transport
