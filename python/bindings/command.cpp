#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <mutex>
#include <utility>

#include "bindings.hpp"
#include "cli/program.hpp"
#include "core/host.hpp"
#include "transport/geant4/data_sets.hpp"

namespace tercet::python {
namespace {

namespace fs = std::filesystem;

/// One thread runs it, and another collects what it says. So the engines never need the GIL.
class Command final : public Host {
 public:
  explicit Command(const std::vector<nb::bytes>& arguments) {
    for (const nb::bytes& word : arguments) arguments_.emplace_back(word.c_str(), word.size());
  }

  void run() {
    const auto leave = [](Host* /*host*/) {
      current = nullptr;
#if TERCET_WITH_TRANSPORT
      transport::forget_data_sets();
#endif
    };
    const std::unique_ptr<Host, decltype(leave)> hosting(current = this);
    if (!stop_) cli::run_command(arguments_);
  }

  void stop() { stop_ = true; }

  nb::list take_messages() {
    nb::list taken;
    for (const auto& [kind, text, done, total] : take(messages_))
      taken.append(nb::make_tuple(kind, text_of(text), done, total));
    return taken;
  }
  std::optional<fs::path> take_folder() { return take(folder_); }

  void print(std::string_view results) override { tell("results", results); }
  void tell(std::string_view kind, std::string_view message) override {
    const std::scoped_lock lock(mutex_);
    messages_.push_back({std::string(kind), std::string(message)});
  }
  void advance(std::uint64_t done, std::uint64_t total, std::string_view unit) override {
    const std::scoped_lock lock(mutex_);
    if (!messages_.empty() && messages_.back().kind == "progress") messages_.pop_back();
    messages_.push_back({"progress", std::string(unit), done, total});
  }
  void expect_results(const fs::path& folder) override {
    const std::scoped_lock lock(mutex_);
    folder_ = fs::absolute(folder);
  }
  [[nodiscard]] bool wants_stop() const override { return stop_; }

 private:
  struct Message {
    std::string kind, text;
    std::uint64_t done = 0, total = 0;  ///< of progress, whose text is the unit
  };

  template <class T>
  T take(T& member) {
    const std::scoped_lock lock(mutex_);
    return std::exchange(member, {});
  }

  std::vector<std::string> arguments_;
  std::atomic<bool> stop_ = false;
  std::mutex mutex_;
  std::vector<Message> messages_;
  std::optional<fs::path> folder_;
};

}  // namespace

void bind_command(nb::module_& module) {
  nb::class_<Command>(module, "Command")
      .def(nb::init<const std::vector<nb::bytes>&>())
      .def("run", &Command::run, nb::call_guard<nb::gil_scoped_release>())
      .def("stop", &Command::stop)
      .def("take_messages", &Command::take_messages)
      .def("take_folder", &Command::take_folder);
}

}  // namespace tercet::python
