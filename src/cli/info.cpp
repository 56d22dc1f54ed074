#include <fmt/ranges.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <array>

#include "cli/child.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/python.hpp"
#include "core/device/toolkit.hpp"
#include "core/io/installation.hpp"
#include "core/io/room.hpp"
#include "core/tune/store.hpp"
#include "transport/geant4/data_sets.hpp"

namespace tercet::cli {
namespace {

namespace fs = std::filesystem;

void row(std::string_view name, std::string_view text) {
  print(fmt::format("{:13}{}\n", name, printable(text)));
}

/// What to do about the row above.
void advise(std::string_view text) { print(fmt::format("{:13}-> {}\n", "", printable(text))); }

void describe_build(const std::optional<Toolkit>& toolkit) {
  row("version", "tercet " TERCET_VERSION);
  row("installed", installation_root().string());
  row("build", TERCET_BUILD_DESCRIPTION);
  struct Engine {
    const char *name, *option;
    bool built;
  };
  for (const auto& [name, option, built] :
       {Engine{"transport", "TERCET_TRANSPORT", TERCET_WITH_TRANSPORT != 0},
        Engine{"md", "TERCET_MD", TERCET_WITH_MD != 0},
        Engine{"plasma", "TERCET_PLASMA", TERCET_WITH_PLASMA != 0}}) {
    row(name, built ? "built" : "not built");
    if (!built) advise(fmt::format("build again with -D{}=ON", option));
  }
  row("CUDA",
      toolkit ? fmt::format("{}, for {}", toolkit->version, toolkit->architectures) : "not built");
  if (!toolkit) advise("for a GPU, build again with nvcc 12.8 or later on the PATH");
}

void describe_devices(const std::optional<Toolkit>& toolkit) {
  const Device device = choose_device(DeviceRequest::automatic);
  row("CPU",
      fmt::format("{} thread{}, {} of memory", device.threads, device.threads == 1 ? "" : "s",
                  size_text(static_cast<double>(host_memory_bytes()))));
  if (!device.gpu) {
    row("GPU", "none: " + device.why_no_gpu);
    if (toolkit) advise("runs use the CPU; on a machine with a GPU, check nvidia-smi");
  } else {
    row("GPU", fmt::format("{}, {} free", device.gpu->name,
                           size_text(static_cast<double>(device.gpu->free_bytes))));
  }
  for (const auto& [name, problem] : toolkit.value_or(Toolkit{}).libraries) {
    row(name, problem.empty() ? "found" : "not found");
    if (!problem.empty()) advise(problem);
  }
}

void describe_mpi() {
  const std::string version = comm::mpi_version();
  if (version.empty()) {
    row("MPI", "none in Python");
    advise("for ranks, start the program tercet with mpirun");
    return;
  }
  row("MPI", version.substr(0, version.find_first_of(",\n")));
  const auto of_build = find_program(TERCET_BUILD_MPIRUN);
  const auto launcher = of_build ? of_build : find_program("mpirun");
  row("mpirun", launcher ? launcher->string() : "not found");
  if (!launcher) advise("one rank needs none; for more, put that MPI's mpirun on the PATH");
}

void describe_data() {
#if TERCET_WITH_TRANSPORT
  row("Geant4", TERCET_GEANT4_VERSION);
  try {
    for (const fs::path& folder : transport::find_data_sets()) row("data", folder.string());
  } catch (const std::runtime_error& error) {
    row("data", "not found");
    advise(error.what());
  }
#endif
  const fs::path examples = installation_root() / "share/tercet/examples";
  std::error_code ignored;
  const bool has_examples = fs::is_directory(examples, ignored);
  row("examples", has_examples ? examples.string() : "not found");
  if (!has_examples) advise("keep share/ beside the program's bin/, or install Tercet again");
  const fs::path tuning = tune::tuning_folder();
  row("tuning", tuning.empty() ? "no folder" : tuning.string());
  if (tuning.empty()) advise("for `tercet tune`, set HOME or TERCET_TUNING_DIR");
}

/// Prints the version, and then each module that it lacks.
constexpr const char* python_survey = R"(
from importlib.util import find_spec
print(sys.version.split()[0])
print(*(m for m in ("tercet", "numpy", "h5py", "matplotlib", "xarray", "ase") if not find_spec(m)))
)";

void describe_python() {
  const fs::path python = find_python();
  std::istringstream words(output_of_child([&](int output) {
    dup2(output, STDOUT_FILENO);
    become_python(python, python_survey);
  }));
  std::string version;
  if (!(words >> version))
    throw std::runtime_error(python.string() + " does not run; set TERCET_PYTHON to another");
  row("Python", fmt::format("{}, {}", version, python.string()));
  for (std::string module; words >> module;) {
    row(module, "not found");
    if (module == "tercet") {
      advise("keep lib/ beside the program's bin/, or install Tercet again");
      continue;
    }
    const char* use = module == "xarray" ? "datasets" : "reports";
    advise(fmt::format("for {}: {} -m pip install {}", module == "ase" ? "the calculator" : use,
                       python.string(), module));
  }
}

void print_info() {
  if (!comm::world().first()) return;
  const std::optional<Toolkit> toolkit = survey_toolkit();
  describe_build(toolkit);
  describe_devices(toolkit);
  describe_mpi();
  describe_data();
  try {
    describe_python();
  } catch (const std::runtime_error& error) {
    row("Python", "not found, so there are no reports");
    advise(error.what());
  }
}

}  // namespace

void add_info_command(CLI::App& program) {
  CLI::App& command =
      *program.add_subcommand("info", "What this build has, and what it finds on this machine");
  command.footer("For example:\ntercet info");
  command.callback(print_info);
}

}  // namespace tercet::cli
