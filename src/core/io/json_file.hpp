#pragma once

#include <filesystem>
#include <fstream>

#include "core/errors.hpp"
#include "core/io/summary.hpp"

namespace tercet {

/// Throws an InputError that says what is wrong with the file, and leaves naming it to the caller.
inline Json read_json(const std::filesystem::path& file) {
  constexpr int most_depth = 32;
  std::error_code ignored;
  std::ifstream stream;
  if (std::filesystem::is_regular_file(file, ignored)) stream.open(file);
  if (!stream.is_open()) throw InputError("it is not a file that can be read");
  try {
    // Copying or comparing JSON recurses, so a deep enough nest would overflow the stack.
    return Json::parse(stream, [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
      if (depth > most_depth) throw InputError("it is nested too deeply");
      return true;
    });
  } catch (const Json::parse_error& error) {
    throw InputError("it is damaged, or not JSON in UTF-8, at byte " + std::to_string(error.byte));
  } catch (const Json::out_of_range&) {
    throw InputError("it holds a number that is too large");
  }
}

}  // namespace tercet
