#pragma once

#include <cstddef>
#include <cstring>
#include <functional>
#include <memory>
#include <new>
#include <vector>

namespace tercet {

/// The memory of the CPU or of a GPU. It owns what it hands out, until it is destroyed.
class Memory {
 public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  virtual ~Memory() = default;

  /// Uninitialised room for `count` objects.
  template <class T>
  T* allocate(std::size_t count) {
    bytes_held_ += count * sizeof(T);
    return static_cast<T*>(allocate_bytes(count * sizeof(T)));
  }

  template <class T>
  T* allocate_zeros(std::size_t count) {
    T* objects = allocate<T>(count);
    zero(objects, count);
    return objects;
  }

  /// The contents of `array`, readable from this memory's processor. `array` must outlive them.
  template <class T>
  const T* share(const std::vector<T>& array) {
    bytes_held_ += array.size() * sizeof(T);
    return static_cast<const T*>(share_bytes(array.data(), array.size() * sizeof(T)));
  }

  /// Either side may be on the host. Follows all earlier work, and is complete on return.
  template <class T>
  void copy(T* to, const T* from, std::size_t count) {
    if (count > 0) copy_bytes(to, from, count * sizeof(T));
  }

  /// A copy on the host.
  template <class T>
  std::vector<T> fetch(const T* objects, std::size_t count) {
    std::vector<T> fetched(count);
    copy(fetched.data(), objects, count);
    return fetched;
  }

  /// Unlike `share`, a copy that outlives `array`. It is never null.
  template <class T>
  const T* upload(const std::vector<T>& array) {
    T* objects = allocate<T>(array.empty() ? 1 : array.size());
    copy(objects, array.data(), array.size());
    return objects;
  }

  template <class T>
  void zero(T* objects, std::size_t count) {
    if (count > 0) zero_bytes(objects, count * sizeof(T));
  }

  [[nodiscard]] std::size_t bytes_held() const { return bytes_held_; }

 protected:
  virtual void* allocate_bytes(std::size_t size) = 0;
  virtual const void* share_bytes(const void* data, std::size_t size) = 0;
  virtual void copy_bytes(void* to, const void* from, std::size_t size) = 0;
  virtual void zero_bytes(void* data, std::size_t size) = 0;

 private:
  std::size_t bytes_held_ = 0;
};

/// Copies `count` doubles of an exported array, from `first` on, to the host. Any thread may call
/// it.
using ExportReader = std::function<void(void* to, std::size_t first, std::size_t count)>;

/// Only advice, and only for large blocks. Stencils that stride through them then miss the TLB
/// less.
void ask_for_huge_pages(void* block, std::size_t size);

class HostMemory final : public Memory {
 protected:
  void* allocate_bytes(std::size_t size) override {
    void* block = blocks_.emplace_back(::operator new(size, cache_line)).get();
    ask_for_huge_pages(block, size);
    return block;
  }
  const void* share_bytes(const void* data, std::size_t /*size*/) override { return data; }
  void copy_bytes(void* to, const void* from, std::size_t size) override {
    std::memcpy(to, from, size);
  }
  void zero_bytes(void* data, std::size_t size) override { std::memset(data, 0, size); }

 private:
  static constexpr std::align_val_t cache_line{64};
  struct Release {
    void operator()(void* block) const { ::operator delete(block, cache_line); }
  };
  std::vector<std::unique_ptr<void, Release>> blocks_;
};

}  // namespace tercet
