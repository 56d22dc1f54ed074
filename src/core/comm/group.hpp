#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/comm/network.hpp"

namespace tercet::comm {

/// A run of items from `first` on.
struct Share {
  std::uint64_t first = 0, count = 0;

  [[nodiscard]] std::uint64_t end() const { return first + count; }
  [[nodiscard]] bool holds(std::uint64_t item) const { return item - first < count; }
};

/// One of `parts` runs that cover `total` items in order, and differ in length by at most one.
Share share_of(std::uint64_t total, int parts, int part);

/// Ranks that work together, with their data on the host. The default is this process alone, with
/// no MPI. Except for `send`, `receive` and `caller`, every rank has to make each call.
class Group {
 public:
  Group() = default;
  explicit Group(std::shared_ptr<Network> network) : network_(std::move(network)) {}

  [[nodiscard]] int rank() const { return network_ ? network_->rank() : 0; }
  [[nodiscard]] int size() const { return network_ ? network_->size() : 1; }
  /// The first rank speaks, and writes the files.
  [[nodiscard]] bool first() const { return rank() == 0; }
  [[nodiscard]] bool alone() const { return size() == 1; }
  /// Null without a launcher.
  [[nodiscard]] Network* network() const { return network_.get(); }

  [[nodiscard]] Group split(int colour) const;
  [[nodiscard]] Group node() const;
  void wait_for_all() const { static_cast<void>(any(false)); }

  /// In place, for double, int64_t or uint64_t. Every rank gets the same bits.
  template <class T>
  void reduce(std::span<T> values, Reduction reduction = Reduction::sum) const {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) == 8);
    constexpr Number whole = std::is_signed_v<T> ? Number::whole : Number::natural;
    constexpr Number number = std::is_floating_point_v<T> ? Number::real : whole;
    if (!alone()) network_->reduce(values.data(), values.size(), number, reduction);
  }

  template <class T>
  [[nodiscard]] T reduced(T value, Reduction reduction = Reduction::sum) const {
    reduce(std::span(&value, 1), reduction);
    return value;
  }

  [[nodiscard]] bool any(bool vote) const { return reduced<std::uint64_t>(vote ? 1 : 0) != 0; }

  /// A plain value, or a vector of them, or a string.
  template <class T>
  void broadcast(T& value, int from = 0) const {
    if (alone()) return;
    if constexpr (std::is_trivially_copyable_v<T>) {
      network_->broadcast(&value, sizeof value, from);
    } else {
      std::size_t count = value.size();
      broadcast(count, from);
      value.resize(count);
      network_->broadcast(value.data(), std::span(value).size_bytes(), from);
    }
  }

  /// Each rank's plain value, by rank.
  template <class T>
  [[nodiscard]] std::vector<T> gather_everywhere(const T& own) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(static_cast<std::size_t>(size()), own);
    if (!alone()) network_->gather_everywhere(&own, sizeof own, all.data());
    return all;
  }

  /// Sends `out[r]` to rank r, and returns what came here, by rank. `Items` is a vector or a
  /// string.
  template <class Items>
  [[nodiscard]] std::vector<Items> deal(std::vector<Items> out) const {
    if (alone()) return out;
    std::vector<std::size_t> sent(out.size());
    std::vector<std::size_t> coming(out.size());
    std::ranges::transform(out, sent.begin(), [](const Items& items) { return items.size(); });
    network_->transpose(sent.data(), sizeof(std::size_t), coming.data());
    std::vector<Items> in(out.size());
    std::vector<Network::Ticket> tickets;
    for (int peer = 0; peer < size(); ++peer) {
      const auto at = static_cast<std::size_t>(peer);
      in[at].resize(coming[at]);
      post_receive(std::as_writable_bytes(std::span(in[at])), peer, deal_tag, tickets);
      post_send(std::as_bytes(std::span(out[at])), peer, deal_tag, tickets);
    }
    await(tickets);
    return in;
  }

  /// To another rank. Unless the items are few, it waits until they are received.
  template <class Items>
  void send(const Items& items, int to) const {
    const std::size_t count = items.size();
    std::vector<Network::Ticket> tickets;
    post_send(std::as_bytes(std::span(&count, 1)), to, letter_tag, tickets);
    post_send(std::as_bytes(std::span(items)), to, letter_tag, tickets);
    await(tickets);
  }

  template <class Items>
  [[nodiscard]] Items receive(int from) const {
    std::size_t count = 0;
    take(std::as_writable_bytes(std::span(&count, 1)), from);
    Items items;
    items.resize(count);
    take(std::as_writable_bytes(std::span(items)), from);
    return items;
  }

  /// A rank that has begun to `send` here, if there is one. It does not wait.
  [[nodiscard]] std::optional<int> caller() const;

 private:
  static constexpr int deal_tag = 0, letter_tag = 1;

  void post_send(std::span<const std::byte> bytes, int to, int tag,
                 std::vector<Network::Ticket>& tickets) const;
  void post_receive(std::span<std::byte> bytes, int from, int tag,
                    std::vector<Network::Ticket>& tickets) const;
  void await(const std::vector<Network::Ticket>& tickets) const;
  void take(std::span<std::byte> bytes, int from) const;

  std::shared_ptr<Network> network_;
};

}  // namespace tercet::comm
