#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace tercet::transport {

/// A first pass over a GDML file and its modules. Geant4's reader passes over XML errors, crashes
/// on some missing elements, and reports no line numbers; this catches the first two and supplies
/// the third.
class GdmlOutline {
 public:
  /// Throws an InputError if the file cannot be read, is not well-formed or lacks a needed element.
  explicit GdmlOutline(const std::filesystem::path& file);

  /// `message` led by the file's name, and by the line of what it names, if that can be told.
  [[nodiscard]] std::string locate(const std::string& message) const;

  [[nodiscard]] const std::vector<std::string>& warnings() const { return findings_.warnings; }
  /// Of the elements in the file and all that it includes. Comments and layout do not count.
  [[nodiscard]] const std::string& digest() const { return findings_.digest; }

  struct Findings {
    /// "file:line" of where each name is first defined or used, and each expression is written.
    std::map<std::string, std::string, std::less<>> places;
    std::vector<std::string> warnings;
    std::string digest;
    std::vector<std::filesystem::path> being_read;  ///< the file, and the modules inside it
  };

 private:
  std::string file_;
  Findings findings_;
};

}  // namespace tercet::transport
