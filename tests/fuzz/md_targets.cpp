// Each of DL_POLY's files in a job that is otherwise sound, so that the checks across files run
// too.
#include <fmt/format.h>

#include <map>

#include "fuzz/targets.hpp"
#include "md/dlpoly/field.hpp"
#include "md/output/reference.hpp"
#include "md/output/revive.hpp"

namespace tercet::fuzz {
namespace {

using namespace md;

constexpr std::string_view cube = "t\n1 1\n30 0 0\n0 30 0\n0 0 30\n";

std::string control_with(std::string_view lines) {
  return fmt::format("t\ntemp 300\ntimestep 0.002\nsteps 10\ncutoff 4\n{}\nfinish\n", lines);
}

std::string field_with(std::string_view terms, std::string_view blocks = "") {
  return fmt::format(
      "t\nunits kJ\nmolecules 1\nm\nnummols 1\natoms 4\nA 23 1 2\nB 35 -1 2\n{}\nfinish\n{}\nclose",
      terms, blocks);
}

/// Those that are not given are of four ions in a cube.
dlpoly::Job job_of(const Scratch& folder, std::map<std::string, std::string> files) {
  files.try_emplace("CONTROL", control_with("spme precision 1e-5\nrestart\nrdf 10"));
  files.try_emplace("FIELD", field_with("teth 1\nharm 1 2", "vdw 2\nA A lj 1 3\nB B lj 1 3"));
  files.try_emplace(
      "CONFIG",
      fmt::format("{}A\n0 0 0\n1 0 0\nA\n2 0 0\n0 1 0\nB\n2 2 0\n0 0 1\nB\n2 2 2\n0 0 0\n", cube));
  for (const auto& [name, text] : files) std::ignore = folder.write(name, text);
  return dlpoly::read_job({folder.path()});
}

/// The first of `words` that the title holds, or else the last of them.
std::string named_in_title(const std::string& input, std::initializer_list<const char*> words) {
  const std::string title = input.substr(0, input.find('\n'));
  return *std::find_if(words.begin(), words.end() - 1,
                       [&](const char* word) { return title.find(word) != std::string::npos; });
}

void read_control(const Scratch& folder, const std::string& input) {
  job_of(folder, {{"CONTROL", input}});
}

/// With a CONFIG that has its atoms, if they are few.
void read_field(const Scratch& folder, const std::string& input) {
  const auto dialect =
      input.starts_with("Classic") ? std::optional(dlpoly::Dialect::classic) : std::nullopt;
  const ForceField field =
      dlpoly::read_field(folder.write("FIELD", input), dialect, 10'000).force_field;
  std::string config(cube);
  if (atom_count(field) > 100) return;
  for_each_atom(field, [&](uint32_t atom, const Site& site) {
    config += fmt::format("{}\n{} 0 0\n1 0 0\n", field.types[site.type], atom);
  });
  job_of(folder, {{"FIELD", input}, {"CONFIG", config}});
}

void read_config(const Scratch& folder, const std::string& input) {
  job_of(folder, {{"CONFIG", input}});
}

void read_table(const Scratch& folder, const std::string& input) {
  job_of(folder, {{"FIELD", field_with("", "vdw 2\nA A tab\nA B tab")}, {"TABLE", input}});
}

void read_metal_table(const Scratch& folder, const std::string& input) {
  const std::string key = named_in_title(input, {"2beeam", "2beam", "eeam", "eam"});
  job_of(folder, {{"FIELD", field_with("", fmt::format("metal 2\nA A {0}\nA B {0}", key))},
                  {"TABEAM", input}});
}

void read_bonded_table(const Scratch& folder, const std::string& input) {
  const std::map<std::string, std::string> terms{{"TABANG", "angles 1\ntab 1 2 3"},
                                                 {"TABDIH", "dihedrals 1\ntab 1 2 3 4"},
                                                 {"TABINV", "inversions 1\ntab 1 2 3 4"},
                                                 {"TABBND", "bonds 2\ntab 1 2\ntab 2 3"}};
  const std::string file = named_in_title(input, {"TABANG", "TABDIH", "TABINV", "TABBND"});
  job_of(folder, {{"FIELD", field_with(terms.at(file))}, {file, input}});
}

void read_reference(const Scratch& folder, const std::string& input) {
  dlpoly::Job job =
      job_of(folder, {{"CONTROL", control_with("defects 0 1 1")}, {"REFERENCE", input}});
  output::read_baselines(job);
}

void read_revold(const Scratch& folder, const std::string& input) {
  dlpoly::Job job = job_of(
      folder, {{"CONTROL", control_with("restart\nvariable timestep 0.002")}, {"REVOLD", input}});
  output::read_revold(job);
}

}  // namespace

std::vector<Target> md_targets() {
  return {{"md_control", read_control},     {"md_field", read_field},
          {"md_config", read_config},       {"md_table", read_table},
          {"md_tabeam", read_metal_table},  {"md_bonded_table", read_bonded_table},
          {"md_reference", read_reference}, {"md_revold", read_revold}};
}

}  // namespace tercet::fuzz
