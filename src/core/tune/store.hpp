#pragma once

#include <filesystem>
#include <optional>

#include "core/tell.hpp"
#include "core/tune/search.hpp"

namespace tercet::tune {

/// The file that holds one problem's tuning on one device. It is in TERCET_TUNING_DIR, or else in
/// tercet/tuning under XDG_CACHE_HOME or ~/.cache.
class Store {
 public:
  /// `problem` must outlive this.
  Store(const Problem& problem, const Device& device);

  /// Empty if none of those variables is set.
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }

  /// A file that is damaged or stale gives a warning and nothing.
  [[nodiscard]] std::optional<Choice> load(const Tell& tell) const;

  /// Throws an InputError if `save` could not work.
  void prepare() const;
  void save(const Outcome& outcome) const;

 private:
  [[nodiscard]] Choice read() const;

  const Problem& problem_;
  Json subject_;  ///< the engine, device and problem
  std::filesystem::path file_;
};

}  // namespace tercet::tune
