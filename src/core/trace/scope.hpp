// What engines say of their own work. With no Session, each call costs a few nanoseconds.
// Names are kept as pointers, so they have to last as long as the program.
#pragma once

#include <cstdint>
#include <source_location>

namespace tercet::trace {

enum class Kind : std::uint8_t {
  host,    ///< anything that is worth a name
  step,    ///< one turn of an engine's main loop
  stage,   ///< a part of a step, with the same name on every device
  kernel,  ///< one loop of a stage, or on a GPU its launch
};

/// A slice of this thread's track in a trace, and an NVTX range. A null name makes none.
class Scope {
 public:
  explicit Scope(const char* name, Kind kind = Kind::host);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();

 private:
  const char* name_;
  const char* outer_ = nullptr;  ///< the enclosing scope of the same kind
  Kind kind_;
  bool recorded_ = false;
};

struct Stage : Scope {
  explicit Stage(const char* name) : Scope(name, Kind::stage) {}
};

struct Kernel : Scope {
  explicit Kernel(const char* name) : Scope(name, Kind::kernel) {}
};

/// The steps from `first` to `last`. Recording follows these numbers if it was given a range.
struct Step : Scope {
  Step(const char* name, std::uint64_t first, std::uint64_t last);
  Step(const char* name, std::uint64_t number) : Step(name, number, number) {}
};

/// Of this thread, or null.
const char* innermost(Kind kind);

/// Whether the next step may be recorded, so that it has to be a Step.
bool follows_steps();

void name_thread(const char* name);

/// The present value of a counter.
void count(const char* name, double value);
/// A stage has moved so many more bytes, at the least, through the device's memory.
void moved(const char* stage, double bytes);
/// Messages of so many bytes were under way from `since`, on the trace's clock, until now.
void exchanged(const char* name, std::uint64_t since, std::uint64_t bytes);
/// So many more units of work, such as events, are under way. Runs are compared per unit.
void worked(const char* unit, double count);

/// The bare name of the function in the signature of a `kernel_name`.
const char* function_in(const char* signature);

template <auto Function>
const char* kernel_name() {
  static const char* const name = function_in(std::source_location::current().function_name());
  return name;
}

}  // namespace tercet::trace
