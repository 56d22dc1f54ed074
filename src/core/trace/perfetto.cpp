#include "core/trace/perfetto.hpp"

#include <cmath>

namespace tercet::trace::perfetto {
namespace {

// The numbers of the fields in use, from Perfetto's .proto files.
namespace packet {
constexpr unsigned in_trace = 1, timestamp = 8, sequence = 10, event = 11, descriptor = 60;
}
namespace descriptor {
constexpr unsigned uuid = 1, name = 2, process = 3, thread = 4, parent = 5, counter = 8;
constexpr unsigned pid = 1, tid = 2, thread_name = 5, process_name = 6, unit = 3;
}  // namespace descriptor
namespace event {
constexpr unsigned annotation = 4, type = 9, track = 11, category = 22, name = 23, value = 30;
constexpr unsigned annotation_value = 3, annotation_name = 10;
constexpr unsigned begins = 1, ends = 2, counts = 4;
}  // namespace event

/// Protobuf's wire format, of which a trace needs only whole numbers, text and nesting.
class Message {
 public:
  explicit Message(std::string& out) : out_(&out) {}

  void number(unsigned field, std::uint64_t value) {
    put(*out_, field << 3U);
    put(*out_, value);
  }

  void text(unsigned field, std::string_view value) {
    nest(field, [&] { out_->append(value); });
  }

  /// What `fill` adds becomes the contents of one field.
  template <class Fill>
  void nest(unsigned field, Fill fill) {
    put(*out_, field << 3U | 2U);
    const std::size_t start = out_->size();
    fill();
    std::string length;
    put(length, out_->size() - start);
    out_->insert(start, length);
  }

 private:
  static void put(std::string& to, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) to.push_back(static_cast<char>(value | 0x80U));
    to.push_back(static_cast<char>(value));
  }

  std::string* out_;
};

template <class Fill>
void describe(std::string& out, Track track, Fill fill) {
  Message message(out);
  message.nest(packet::in_trace, [&] {
    message.nest(packet::descriptor, [&] {
      message.number(descriptor::uuid, track);
      fill(message);
    });
  });
}

template <class Fill>
void record(std::string& out, Track track, std::uint64_t time, unsigned type, Fill fill) {
  Message message(out);
  message.nest(packet::in_trace, [&] {
    message.number(packet::timestamp, time);
    message.number(packet::sequence, 1);
    message.nest(packet::event, [&] {
      message.number(event::type, type);
      message.number(event::track, track);
      fill(message);
    });
  });
}

}  // namespace

void add_process(std::string& out, Track track, int process, std::string_view name) {
  describe(out, track, [&](Message& message) {
    message.nest(descriptor::process, [&] {
      message.number(descriptor::pid, static_cast<unsigned>(process));
      message.text(descriptor::process_name, name);
    });
  });
}

void add_thread(std::string& out, Track track, int process, int thread, std::string_view name) {
  describe(out, track, [&](Message& message) {
    message.nest(descriptor::thread, [&] {
      message.number(descriptor::pid, static_cast<unsigned>(process));
      message.number(descriptor::tid, static_cast<unsigned>(thread));
      message.text(descriptor::thread_name, name);
    });
  });
}

void add_track(std::string& out, Track track, Track parent, std::string_view name) {
  describe(out, track, [&](Message& message) {
    message.text(descriptor::name, name);
    message.number(descriptor::parent, parent);
  });
}

void add_counter(std::string& out, Track track, Track parent, std::string_view name, Unit unit) {
  describe(out, track, [&](Message& message) {
    message.text(descriptor::name, name);
    message.number(descriptor::parent, parent);
    message.nest(descriptor::counter,
                 [&] { message.number(descriptor::unit, static_cast<unsigned>(unit)); });
  });
}

void begin_slice(std::string& out, Track track, std::uint64_t time, std::string_view name,
                 std::string_view category, Note note) {
  record(out, track, time, event::begins, [&](Message& message) {
    message.text(event::name, name);
    message.text(event::category, category);
    if (note.name.empty()) return;
    message.nest(event::annotation, [&] {
      message.text(event::annotation_name, note.name);
      message.number(event::annotation_value, note.value);
    });
  });
}

void end_slice(std::string& out, Track track, std::uint64_t time) {
  record(out, track, time, event::ends, [](Message& /*message*/) {});
}

void set_counter(std::string& out, Track track, std::uint64_t time, double value) {
  record(out, track, time, event::counts, [&](Message& message) {
    message.number(event::value, static_cast<std::uint64_t>(std::llround(value)));
  });
}

}  // namespace tercet::trace::perfetto
