#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "core/device/memory.hpp"

namespace tercet::md {

/// Owns device arrays whose lengths change, as atoms come and go. An array is known by its address,
/// and starts as null. One that has to grow gets some room to spare, and a new address.
class Arrays {
 public:
  explicit Arrays(std::function<std::unique_ptr<Memory>()> new_memory)
      : new_memory_(std::move(new_memory)) {}

  /// Growing loses all but the first `kept` elements.
  template <class T>
  void fit(T*& array, std::size_t count, std::size_t kept = 0) {
    const auto old = blocks_.find(array);
    if (old != blocks_.end() && old->second->bytes_held() >= count * sizeof(T)) return;
    if (old != blocks_.end()) count += count / 16;
    if (old != blocks_.end() && kept == 0) blocks_.erase(old);
    std::unique_ptr<Memory> memory = new_memory_();
    T* before = std::exchange(array, memory->allocate<T>(std::max<std::size_t>(count, 1)));
    memory->copy(array, before, kept);
    if (kept > 0) blocks_.erase(before);
    blocks_[array] = std::move(memory);
  }

  /// For an array that stages leave as zeros. It stays so to its very end.
  template <class T>
  void fit_zeros(T*& array, std::size_t count) {
    if (array != nullptr && blocks_.at(array)->bytes_held() >= count * sizeof(T)) return;
    fit(array, count);
    Memory& memory = *blocks_.at(array);
    memory.zero(array, memory.bytes_held() / sizeof(T));
  }

  /// Fits the array to `values`, and copies them there.
  template <class T>
  void fill(T*& array, const std::vector<T>& values) {
    fit(array, values.size());
    blocks_.at(array)->copy(array, values.data(), values.size());
  }

  template <class T>
  void release(T*& array) {
    blocks_.erase(std::exchange(array, nullptr));
  }

  [[nodiscard]] std::size_t bytes() const {
    std::size_t sum = 0;
    for (const auto& block : blocks_) sum += block.second->bytes_held();
    return sum;
  }

 private:
  std::function<std::unique_ptr<Memory>()> new_memory_;
  std::map<const void*, std::unique_ptr<Memory>> blocks_;
};

}  // namespace tercet::md
