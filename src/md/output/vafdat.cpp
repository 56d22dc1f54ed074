#include "md/output/vafdat.hpp"

#include <fmt/format.h>

#include <fstream>
#include <numeric>
#include <sstream>

#include "core/errors.hpp"
#include "core/io/room.hpp"
#include "core/io/text.hpp"
#include "core/io/whole_file.hpp"
#include "md/dlpoly/fortran_format.hpp"
#include "md/output/text_file.hpp"

namespace tercet::md::output {
namespace {

using namespace dlpoly;

constexpr std::string_view separator = "\n\n\n";

std::vector<double> moving_atoms(const ForceField& field) {
  std::vector<double> counts(field.types.size());
  for (const Molecule& molecule : field.molecules) {
    for (const Site& site : molecule.sites) counts[site.type] += site.frozen ? 0 : molecule.copies;
  }
  return counts;
}

double ratio(double above, double below) { return below > 0 ? above / below : 0; }

std::string title_of(const Job& job) {
  std::string text;
  append_a(text, printable(job.config_title), 72);
  return text + '\n';
}

template <class Value>
void append_points(std::string& text, const Correlation& vaf, Value value) {
  for (std::size_t point = 0; point < vaf.points(); ++point) {
    append_e(text, vaf.lag(point), 14, 6);
    append_e(text, ratio(value(point), value(0)), 14, 6);
    text += '\n';
  }
}

/// One for each type.
std::vector<std::string> profile_texts(const ForceField& field, const Correlation& vaf) {
  const std::vector<double> at_origin = mean_square_velocities(field, vaf);
  std::vector<std::string> texts(field.types.size());
  for (std::size_t type = 0; type < texts.size(); ++type) {
    std::string& text = texts[type];
    append_a(text, field.types[type], 8);
    append_i(text, static_cast<int64_t>(vaf.points() - 1), 10);
    append_e(text, at_origin[type], 16, 8);
    append_f(text, vaf.origin_time, 20, 6);
    text += '\n';
    append_points(text, vaf, [&](std::size_t point) { return vaf.value(point, type); });
  }
  return texts;
}

/// Reads a profile with its separator, and returns the step at which it ends.
std::optional<uint64_t> skip_profile(std::ifstream& file, Moment now) {
  std::string line;
  const auto next = [&] { return std::getline(file, line) && !file.eof(); };
  std::string name;
  uint64_t length = 0;
  double at_origin = 0;
  double origin_time = 0;
  if (!next() || !(std::istringstream(line) >> name >> length >> at_origin >> origin_time))
    return std::nullopt;
  double lag = 0;
  double timestep = 0;
  for (uint64_t point = 0; point <= length; ++point) {
    const double before = lag;
    if (!next() || !(std::istringstream(line) >> lag)) return std::nullopt;
    timestep = lag - before;
  }
  for (std::size_t blank = 0; blank < separator.size(); ++blank) {
    if (!next() || !printable(line).empty()) return std::nullopt;
  }
  if (!(timestep > 0)) return std::nullopt;
  const double steps = std::round((origin_time + lag - now.time) / timestep);
  return static_cast<uint64_t>(clamped(static_cast<double>(now.step) + steps, 0., 0x1p62));
}

}  // namespace

void check_vaf_memory(const Job& job, const Timetable& timetable, const Device& device) {
  if (timetable.vaf.empty()) return;
  const uint64_t span = lesser(timetable.vaf_length, timetable.last - timetable.first);
  const uint64_t origins = span / timetable.vaf.interval + 1;
  const double needed = static_cast<double>(origins) * sizeof(Vec3d) * device.neighbours *
                        static_cast<double>(atom_count(job.system.field)) / job.ranks.size();
  if (const auto lack = lack_of_room(needed)) {
    throw InputError(fmt::format(
        "{}: vaf: found {} origins at a time, {}; expected a longer interval or fewer bins",
        (job.folder / job.control).lexically_normal().string(), origins, *lack));
  }
}

KeptPart profiles_to_keep(const std::filesystem::path& path, Moment now, uint64_t until) {
  std::ifstream file(path, std::ios::binary);
  std::string title;
  std::getline(file, title);
  KeptPart kept;
  while (const auto step = skip_profile(file, now)) {
    if (*step > until) break;
    kept = {static_cast<uint64_t>(file.tellg()), step};
  }
  return kept;
}

std::vector<double> mean_square_velocities(const ForceField& field, const Correlation& vaf) {
  std::vector<double> values = moving_atoms(field);
  for (std::size_t type = 0; type < values.size(); ++type)
    values[type] = ratio(vaf.value(0, type), values[type]);
  return values;
}

std::vector<double> diffusion_coefficients(const ForceField& field, const Correlation& vaf) {
  std::vector<double> values = moving_atoms(field);
  // 1 Å²/ps = 10e-9 m²/s
  for (std::size_t type = 0; type < values.size(); ++type)
    values[type] = ratio(10 * vaf.integral(type) / 3, values[type]);
  return values;
}

std::string vaf_table(const Job& job, const Correlation& vaf) {
  const auto total = [&](std::size_t point) {
    double sum = 0;
    for (std::size_t type = 0; type < vaf.types; ++type) sum += vaf.value(point, type);
    return sum;
  };
  const std::vector<double> atoms = moving_atoms(job.system.field);
  std::string text = fmt::format(
      "# velocity autocorrelation of all atoms, from {} origins, the last at {:.4f} ps\n"
      "# absolute value at origin (3kT/m) = {:16.8E}\n#{:>13}{:>14}\n",
      vaf.origins, vaf.origin_time, ratio(total(0), std::reduce(atoms.begin(), atoms.end())),
      "time[ps]", "C(t)/C(0)");
  append_points(text, vaf, total);
  return text;
}

Vafdat::Vafdat(const Job& job, const Timetable& timetable, const Paths& paths,
               const KeptParts& kept)
    : job_(job),
      timetable_(timetable),
      paths_(paths),
      correlator_(job.system.field, job.ranks, timetable.vaf_length) {
  if (job.schedule.vaf->averaged) return;
  for (const std::filesystem::path& path : paths.vaf) {
    const uint64_t bytes = kept.of(path).bytes;
    TextFile file(path, bytes);
    if (bytes == 0) file.write(title_of(job));
    bytes_.push_back(file.bytes());
    file.close();
  }
}

void Vafdat::add(const Frame& frame) {
  const auto profile = correlator_.add(frame, timetable_.vaf.has(frame.step));
  if (!profile) return;
  if (job_.schedule.vaf->averaged) {
    result_.add(*profile);
  } else {
    result_ = *profile;
    append_profiles();
  }
}

void Vafdat::append_profiles() {
  if (!job_.ranks.first()) return;
  const std::vector<std::string> texts = profile_texts(job_.system.field, result_);
  for (std::size_t type = 0; type < texts.size(); ++type) {
    TextFile file(paths_.vaf[type], bytes_[type]);
    file.write(texts[type] + std::string(separator));
    bytes_[type] = file.bytes();
    file.close();
  }
}

void Vafdat::close() const {
  if (!job_.schedule.vaf->averaged || result_.origins == 0) return;
  const std::vector<std::string> texts = profile_texts(job_.system.field, result_);
  for (std::size_t type = 0; type < texts.size(); ++type)
    replace_text(paths_.vaf[type], title_of(job_) + texts[type]);
}

std::vector<uint64_t> Vafdat::settings() const {
  return {timetable_.vaf.interval, timetable_.vaf.phase, timetable_.vaf_length,
          job_.schedule.vaf->averaged ? 1U : 0U};
}

void Vafdat::save(CheckpointWriter& writer) const {
  std::vector<double> flat;
  result_.append_to(flat);
  writer.array("vaf_settings", settings());
  writer.array("vaf_result", flat);
  correlator_.save(writer);
}

void Vafdat::restore(const CheckpointReader& reader) {
  if (!reader.has("vaf_settings") || reader.array<uint64_t>("vaf_settings") != settings()) return;
  const std::vector<double> saved = reader.array<double>("vaf_result");
  std::span flat(saved);
  result_ = Correlation::taken_from(flat, job_.system.field.types.size());
  correlator_.restore(reader);
}

}  // namespace tercet::md::output
