// The packets of Perfetto's native format, the protobuf message perfetto.protos.Trace. Each
// function appends one, and any run of whole packets is a valid trace.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tercet::trace::perfetto {

using Track = std::uint64_t;

enum class Unit : std::uint8_t { count = 2, bytes = 3 };

/// A number to show with a slice. There is none if its name is empty.
struct Note {
  std::string_view name;
  std::uint64_t value = 0;
};

void add_process(std::string& out, Track track, int process, std::string_view name);
void add_thread(std::string& out, Track track, int process, int thread, std::string_view name);
void add_track(std::string& out, Track track, Track parent, std::string_view name);
void add_counter(std::string& out, Track track, Track parent, std::string_view name, Unit unit);

// Times are in nanoseconds. The slices of one track have to nest.
void begin_slice(std::string& out, Track track, std::uint64_t time, std::string_view name,
                 std::string_view category, Note note);
void end_slice(std::string& out, Track track, std::uint64_t time);
void set_counter(std::string& out, Track track, std::uint64_t time, double value);

}  // namespace tercet::trace::perfetto
