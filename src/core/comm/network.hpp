// What Tercet needs of MPI. Only the program links an implementation, so that a library of ours
// brings no MPI into its host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace tercet::comm {

enum class Number : std::uint8_t { real, whole, natural };  ///< double, int64_t, uint64_t
enum class Reduction : std::uint8_t { sum, least, most };

/// Some ranks, numbered from 0. Only the main thread may use it. If another rank has failed, a call
/// that waits either throws that rank's error or is ended with the program.
class Network {
 public:
  /// Stands for a message on its way, until `done` has returned true for it.
  using Ticket = std::size_t;

  Network() = default;
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  /// Whether messages may lie in a GPU's memory.
  [[nodiscard]] virtual bool reads_gpu() const = 0;

  /// Messages of under 2 GB. Those between two ranks with one tag arrive in order.
  virtual Ticket send(const void* data, std::size_t bytes, int to, int tag) = 0;
  virtual Ticket receive(void* data, std::size_t bytes, int from, int tag) = 0;
  virtual bool done(Ticket ticket) = 0;
  /// The first rank from which a message with `tag` is waiting to be received, or -1.
  virtual int caller(int tag) = 0;

  // Every rank makes these calls, in the same order.
  virtual void reduce(void* values, std::size_t count, Number number, Reduction reduction) = 0;
  virtual void broadcast(void* data, std::size_t bytes, int from) = 0;
  virtual void gather_everywhere(const void* own, std::size_t bytes, void* all) = 0;
  /// Rank r is sent the r-th `bytes` of `out`, and fills the r-th of `in`.
  virtual void transpose(const void* out, std::size_t bytes, void* in) = 0;
  /// The ranks that give the same colour, in their present order.
  virtual std::shared_ptr<Network> split(int colour) = 0;
  /// The ranks that share this one's memory.
  virtual std::shared_ptr<Network> node() = 0;
};

}  // namespace tercet::comm
