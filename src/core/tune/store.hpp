#pragma once

#include <filesystem>
#include <optional>

#include "core/tell.hpp"
#include "core/tune/search.hpp"

namespace tercet::tune {

/// TERCET_TUNING_DIR, or else tercet/tuning under XDG_CACHE_HOME or ~/.cache. Empty if none of
/// those variables is set.
std::filesystem::path tuning_folder();

/// The file in that folder that holds one problem's tuning on one device.
class Store {
 public:
  /// `problem` must outlive this.
  Store(const Problem& problem, const Device& device);

  /// Empty if the folder is.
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
