#pragma once

#include <utility>

#include "core/comm/halo.hpp"

namespace tercet::md {

/// Runs of atoms that follow one another in an array, each to or from one rank.
class Batches {
 public:
  void add(int peer, std::uint32_t atoms) {
    if (atoms > 0) batches_.emplace_back(peer, atoms);
    total_ += atoms;
  }
  [[nodiscard]] std::uint32_t total() const { return total_; }

  template <class T>
  void add_messages(std::vector<comm::Message>& messages, T* array) const {
    for (const auto& [peer, atoms] : batches_)
      messages.push_back({peer, std::exchange(array, array + atoms), atoms * sizeof(T)});
  }

 private:
  std::vector<std::pair<int, std::uint32_t>> batches_;
  std::uint32_t total_ = 0;
};

/// The ghosts that go one way: for the lists of neighbours, and then for bonded terms.
struct Traffic {
  Batches near, linked;

  [[nodiscard]] std::uint32_t total() const { return near.total() + linked.total(); }

  template <class Near, class Linked>
  [[nodiscard]] std::vector<comm::Message> messages(Near* of_near, Linked* of_linked) const {
    std::vector<comm::Message> all;
    near.add_messages(all, of_near);
    linked.add_messages(all, of_linked);
    return all;
  }

  template <class T>
  [[nodiscard]] std::vector<comm::Message> messages(T* array) const {
    return messages(array, array + near.total());
  }
};

}  // namespace tercet::md
