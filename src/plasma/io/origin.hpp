#pragma once

#include "core/io/checkpoint_file.hpp"
#include "plasma/transfer/earlier.hpp"

namespace tercet::plasma::io {

/// The checkpoint that --start-from names. Every rank makes one. It is only read, and stays
/// readable if it moves to a backup.
class Origin {
 public:
  /// `place` is the file or its folder. Throws InputError.
  Origin(const std::filesystem::path& place, const comm::Group& ranks);

  /// Throws InputError, with the reason, if the case cannot start from it.
  [[nodiscard]] Earlier for_case(const Case& given) const;

  /// For summary.json: the file, and what tells its state from another.
  [[nodiscard]] Json identity() const;
  /// The same, with how the case takes it up.
  [[nodiscard]] Json record(const Case& given) const;
  /// That in a line, for a terminal.
  [[nodiscard]] std::string describe(const Case& given) const;

 private:
  [[noreturn]] void refuse(std::string_view why) const;
  void require_fit(const Case& given) const;

  std::unique_ptr<CheckpointReader> reader_;
  Case earlier_;
};

}  // namespace tercet::plasma::io
