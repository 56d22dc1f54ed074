#include "transport/sharing/letter.hpp"

#include <algorithm>

#include "core/trace/scope.hpp"

namespace tercet::transport {
namespace {

using Bytes = std::vector<std::byte>;

class ReceivedStories final : public Stories {
 public:
  explicit ReceivedStories(std::size_t count) : records_(memory_.allocate<Record>(count), count) {}

  [[nodiscard]] std::span<Record> records() const { return records_; }
  [[nodiscard]] std::span<const Record> read(Slice part) const override {
    return records_.subspan(part.first, part.count);
  }

 private:
  HostMemory memory_;
  std::span<Record> records_;
};

class Packer {
 public:
  template <class T>
  void value(const T& plain) {
    append(std::span(&plain, 1));
  }

  template <class T>
  void count(const std::vector<T>& items) {
    value(items.size());
  }

  template <class T>
  void array(const std::vector<T>& items) {
    count(items);
    append(std::span(items));
  }

  /// In pieces, since a GPU's come through pinned memory.
  void stories(const Harvest& harvest) {
    constexpr uint32_t piece = 1U << 18U;
    const uint32_t total = harvest.starts.back();
    bytes.reserve(bytes.size() + total * sizeof(Record) + 1024);
    for (uint32_t first = 0; first < total; first += piece)
      append(harvest.stories->read({first, std::min(piece, total - first)}));
  }

  Bytes bytes;

 private:
  template <class T>
  void append(std::span<const T> items) {
    static_assert(std::is_trivially_copyable_v<T>);
    const auto raw = std::as_bytes(items);
    bytes.resize(bytes.size() + raw.size());
    std::ranges::copy(raw, bytes.end() - std::ssize(raw));
  }
};

class Unpacker {
 public:
  explicit Unpacker(std::span<const std::byte> bytes) : rest_(bytes) {}

  template <class T>
  void value(T& plain) {
    fill(std::span(&plain, 1));
  }

  template <class T>
  void count(std::vector<T>& items) {
    std::size_t size = 0;
    value(size);
    items.resize(size);
  }

  template <class T>
  void array(std::vector<T>& items) {
    count(items);
    fill(std::span(items));
  }

  void stories(Harvest& harvest) {
    const auto received = std::make_shared<ReceivedStories>(harvest.starts.back());
    fill(received->records());
    harvest.stories = received;
  }

 private:
  template <class T>
  void fill(std::span<T> items) {
    std::ranges::copy(rest_.first(items.size_bytes()), std::as_writable_bytes(items).begin());
    rest_ = rest_.subspan(items.size_bytes());
  }

  std::span<const std::byte> rest_;
};

/// The layout of a letter, for both ways.
void pass(auto& through, auto& letter) {
  through.value(letter.head);
  through.count(letter.batches);
  for (auto& batch : letter.batches) {
    through.value(batch.number);
    through.value(batch.events);
    through.value(batch.visits);
    through.value(batch.ended);
    through.value(batch.seconds);
    through.array(batch.primaries);
    through.array(batch.tallies);
    through.count(batch.parts);
    for (auto& part : batch.parts) {
      through.value(part.primaries);
      through.array(part.harvest.starts);
      through.array(part.harvest.cells);
      through.stories(part.harvest);
    }
  }
}

}  // namespace

void send(const Letter& letter, const comm::Group& ranks, int to) {
  const trace::Scope scope(letter.batches.empty() ? nullptr : "send batches");
  Packer packer;
  pass(packer, letter);
  ranks.send(packer.bytes, to);
}

Letter receive_letter(const comm::Group& ranks, int from) {
  const auto bytes = ranks.receive<Bytes>(from);
  Unpacker unpacker(bytes);
  Letter letter;
  pass(unpacker, letter);
  return letter;
}

}  // namespace tercet::transport
