#pragma once

#include <optional>

#include "tercet/geant4.hpp"
#include "transport/geant4/import_geometry.hpp"
#include "transport/geant4/offload/import_fields.hpp"
#include "transport/tracking/shared_loop.hpp"

namespace tercet::transport {

/// What the worker threads of one run share: the live application as a model, and the GPU's loop.
class Offload {
 public:
  /// On a worker thread, since only those have the detectors, fields and user actions. Whatever
  /// stands in the way is an InputError.
  explicit Offload(OffloadOptions chosen);

  /// Whether the user's stepping actions or trajectories need the steps in every volume.
  bool every_step = false;
  OffloadOptions options;
  std::vector<LabelOrigin> labels;
  std::vector<PlacementOrigin> placements;
  Model model;
  Recording recording;
  Settings cpu_settings;
  double field_error = 0;                    ///< in tesla
  std::vector<std::string> notes, warnings;  ///< for the user

  /// Throws an InputError if this thread's fields are no longer those that were imported.
  void check_fields() const;

  /// Null without a GPU.
  [[nodiscard]] SharedLoop* gpu_loop() { return loop_ ? &*loop_ : nullptr; }

 private:
  std::vector<bool> choose_volumes(const Geometry& geometry);
  void refuse_differences(const std::vector<bool>& ours);
  void assign_roles(const std::vector<bool>& ours);
  void start_devices(const Settings& settings);

  std::vector<FieldWitness> witnesses_;
  Settings gpu_settings_;
  std::optional<SharedLoop> loop_;
};

}  // namespace tercet::transport
