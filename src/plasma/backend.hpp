#pragma once

#include <memory>
#include <span>

#include "core/device/device.hpp"
#include "plasma/model.hpp"
#include "plasma/peers.hpp"
#include "plasma/state.hpp"
#include "plasma/tile.hpp"

namespace tercet::plasma {

/// One rank's share of a run on some device, and the lists of stages that change it. Each call
/// leaves the fields in step with the distribution, and may return before a GPU has done the work.
class Backend {
 public:
  static constexpr uint64_t any_number = INT64_MAX;

  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Delta f becomes `kept` delta f + `shape` f_M, and the tallies start afresh. `shape` is by
  /// theta, r and alpha, or empty for none.
  virtual void perturb(double kept, const std::vector<double>& shape) = 0;
  /// Finds the ghosts, the fields and the time step again, after the state has been written to.
  virtual void refresh() = 0;
  virtual void set_tile(Tile tile) = 0;
  /// Stops early after `most_steps`, or if the clock records a fault.
  virtual void advance_to(double time, uint64_t most_steps = any_number) = 0;
  /// Fills the state's spectra, and its integrals with this rank's part.
  virtual void measure() = 0;
  virtual void draw_plane() = 0;

  /// Cells of delta f from `first` on, which counts ghosts too. Mixed precision rounds what is
  /// written. `perturb` or `refresh` has to follow.
  virtual void write_distribution(std::ptrdiff_t first, std::span<const double> values) = 0;
  [[nodiscard]] virtual std::vector<double> read_distribution(std::ptrdiff_t first,
                                                              std::size_t count) = 0;

  [[nodiscard]] virtual const State& state() const = 0;
  [[nodiscard]] virtual Memory& memory() = 0;
  [[nodiscard]] virtual const Peers& peers() const = 0;

  /// A copy on the host of one of the state's arrays.
  template <class T>
  std::vector<T> read(const T* array, std::size_t count = 1) {
    return memory().fetch(array, count);
  }
};

/// With delta f = 0. `model` must outlive it.
std::unique_ptr<Backend> make_backend(const Model& model, const Case::Time& time,
                                      const Device& device);

/// For each type that delta f can be stored in.
template <class Real>
std::unique_ptr<Backend> make_cpu_backend_in(const Model& model, const Clock& clock,
                                             const Device& device);
template <class Real>
std::unique_ptr<Backend> make_gpu_backend_in(const Model& model, const Clock& clock,
                                             const Device& device);

// Each is compiled in a file of its own.
extern template std::unique_ptr<Backend> make_cpu_backend_in<double>(const Model&, const Clock&,
                                                                     const Device&);
extern template std::unique_ptr<Backend> make_cpu_backend_in<float>(const Model&, const Clock&,
                                                                    const Device&);
extern template std::unique_ptr<Backend> make_gpu_backend_in<double>(const Model&, const Clock&,
                                                                     const Device&);
extern template std::unique_ptr<Backend> make_gpu_backend_in<float>(const Model&, const Clock&,
                                                                    const Device&);

inline std::unique_ptr<Backend> make_cpu_backend(const Model& model, const Clock& clock,
                                                 const Device& device) {
  const bool mixed = model.geometry.features.precision == Precision::mixed;
  return (mixed ? make_cpu_backend_in<float> : make_cpu_backend_in<double>)(model, clock, device);
}

inline std::unique_ptr<Backend> make_gpu_backend(const Model& model, const Clock& clock,
                                                 const Device& device) {
  const bool mixed = model.geometry.features.precision == Precision::mixed;
  return (mixed ? make_gpu_backend_in<float> : make_gpu_backend_in<double>)(model, clock, device);
}

}  // namespace tercet::plasma
