#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

namespace tercet::transport {

/// A first pass over a GDML file. Geant4's reader passes over XML errors, crashes on some missing
/// elements, and reports no line numbers; this catches the first two and supplies the third.
class GdmlOutline {
 public:
  /// Throws an InputError if the file cannot be read, is not well-formed or lacks a needed element.
  explicit GdmlOutline(const std::filesystem::path& file);

  /// `message` led by the file's name, and by the line of what it names, if that can be told.
  [[nodiscard]] std::string locate(const std::string& message) const;

  /// The first line on which each name is defined or else used, and each expression is written.
  using Lines = std::map<std::string, std::uint64_t, std::less<>>;

 private:
  std::string file_;
  Lines lines_;
};

}  // namespace tercet::transport
