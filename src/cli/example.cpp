#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <memory>
#include <ranges>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "core/io/installation.hpp"

namespace tercet::cli {
namespace {

namespace fs = std::filesystem;

struct Example {
  std::string_view name, about;
  /// Files, or folders whose files are wanted.
  std::array<std::string_view, 3> sources;
  /// With {0} for the copy's folder.
  std::string_view commands;
};

constexpr std::array examples{
    Example{"calorimeter",
            "transport: electron showers in lead and liquid argon",
            {"calorimeter.toml", "calorimeter.gdml", "z-decays.hepmc"},
            "tercet transport {0}/calorimeter.toml"},
    Example{"geant4",
            "transport: a Geant4 application that offloads its showers",
            {"geant4"},
            "cmake -S {0} -B {0}/build -DCMAKE_PREFIX_PATH={1}\ncmake --build {0}/build"},
    Example{"argon", "md: a crystal melts", {"md/argon"}, "tercet md {0}"},
    Example{"water", "md: SPC/E water", {"md/water"}, "tercet md {0}"},
    Example{"molten-salt", "md: NaCl at constant pressure", {"md/molten-salt"}, "tercet md {0}"},
    Example{"shells", "md: polarisable MgO", {"md/shells"}, "tercet md {0}"},
    Example{"cascade",
            "md: radiation damage in iron (for a GPU)",
            {"md/cascade"},
            "python3 {0}/prepare.py {0}/run\ntercet md {0}/run\npython3 {0}/report.py {0}/run"},
    Example{"zonal-flow",
            "plasma: the residual of a zonal flow",
            {"plasma/zonal-flow.toml"},
            "tercet plasma {0}/zonal-flow.toml"},
    Example{"cyclone-linear",
            "plasma: an ion-temperature-gradient mode",
            {"plasma/cyclone-linear.toml"},
            "tercet plasma {0}/cyclone-linear.toml"},
    Example{"shaped",
            "plasma: the same in a D shape, in SI units",
            {"plasma/shaped.toml"},
            "tercet plasma {0}/shaped.toml"},
    Example{"trapped-electron",
            "plasma: a mode of kinetic electrons",
            {"plasma/trapped-electron.toml"},
            "tercet plasma {0}/trapped-electron.toml"},
    Example{"neoclassical",
            "plasma: collisional heat flux and flow",
            {"plasma/neoclassical.toml"},
            "tercet plasma {0}/neoclassical.toml"},
    Example{"cyclone-turbulence",
            "plasma: turbulence at a fixed gradient (for a GPU)",
            {"plasma/cyclone-turbulence.toml", "plasma/plot.py"},
            "tercet plasma {0}/cyclone-turbulence.toml"},
    Example{"flux-driven",
            "plasma: turbulence driven by heating (for a GPU)",
            {"plasma/flux-driven.toml", "plasma/plot.py"},
            "tercet plasma {0}/flux-driven.toml"},
};

struct Request {
  std::optional<std::string> name, out;
};

const Example& find_example(const std::string& name) {
  const auto* found = std::ranges::find(examples, name, &Example::name);
  if (found != examples.end()) return *found;
  throw InputError(fmt::format("found '{}', expected one of the examples {}", name,
                               fmt::join(examples | std::views::transform(&Example::name), ", ")));
}

std::vector<fs::path> files_of(const Example& example) {
  const fs::path root = installation_root() / "share/tercet/examples";
  std::vector<fs::path> files;
  for (const std::string_view source : example.sources) {
    if (source.empty()) continue;
    if (!fs::exists(root / source))
      throw std::runtime_error(fmt::format("{} is missing; install Tercet again", source));
    if (fs::is_directory(root / source)) {
      std::ranges::copy(fs::directory_iterator(root / source), std::back_inserter(files));
    } else {
      files.push_back(root / source);
    }
  }
  return files;
}

/// As a shell would take it.
std::string shell_word(const fs::path& path) {
  std::string text = path.string().starts_with('-') ? "./" + path.string() : path.string();
  const auto is_plain = [](char c) {
    return std::isalnum(c, std::locale::classic()) ||
           std::string_view("+-./_").find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  return "'" + CLI::detail::find_and_replace(printable(text), "'", "'\\''") + "'";
}

void copy_example(const Example& example, const fs::path& folder) {
  const std::vector<fs::path> files = files_of(example);
  std::error_code error;
  for (const fs::path& file : files) {
    const fs::path copy = folder / file.filename();
    if (fs::exists(fs::symlink_status(copy, error)))
      throw InputError(copy.string() + " is there already; name another folder with --out");
  }
  if (fs::create_directories(folder, error); error)
    throw InputError(
        fmt::format("cannot make the folder '{}': {}", folder.string(), error.message()));
  for (const fs::path& file : files) {
    const fs::path copy = folder / file.filename();
    fs::copy_file(file, copy);
    fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
  }
  print(fmt::format("Wrote {}. To run it:\n{}\n", shell_word(folder),
                    fmt::format(fmt::runtime(example.commands), shell_word(folder),
                                shell_word(installation_root()))));
}

void run_example(const Request& request) {
  if (!comm::world().first()) return;
  if (request.name) {
    copy_example(find_example(*request.name), request.out.value_or(*request.name));
    return;
  }
  for (const Example& example : examples)
    print(fmt::format("{:20}{}\n", example.name, example.about));
}

}  // namespace

void add_example_command(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("example", "Copy an example out, or list them");
  command.footer("For example:\ntercet example\ntercet example water");
  const auto request = std::make_shared<Request>();
  CLI::Option* name =
      command.add_option("NAME", request->name, "Without one, they are listed")->type_name("");
  command.add_option("--out", request->out, "Folder for the copy (default: NAME)")
      ->type_name("DIR")
      ->needs(name);
  command.callback([=] { run_example(*request); });
}

}  // namespace tercet::cli
