#include "md/output/paths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/errors.hpp"
#include "core/io/checkpoints.hpp"
#include "core/io/output_folder.hpp"
#include "core/io/whole_file.hpp"
#include "md/output/text_file.hpp"

namespace tercet::md::output {

namespace fs = std::filesystem;

Paths::Paths(const dlpoly::Job& job, const std::optional<fs::path>& out) {
  const auto place = [&](const fs::path& name) {
    const fs::path given = job.folder / name;
    return out && !is_special(given) ? *out / name.filename() : given;
  };
  const auto own = [&](const fs::path& file) { return job.ranks.first() ? file : "/dev/null"; };
  const auto own_place = [&](const fs::path& name) { return own(place(name)); };
  output = own_place(job.files.output);
  statis = own_place(job.files.statis);
  history = own_place(job.files.history);
  revcon = own_place(job.files.revcon);
  revive = own_place(job.files.revive);
  rdf = own_place(job.files.rdf);
  zdensity = own_place(job.files.zdensity);
  defects = {own_place("DEFECTS"), own_place("DEFECTS1")};
  defect_counts = {own_place("defect_counts.txt"), own_place("defect_counts1.txt")};
  displacements = own_place("RSDDAT");
  minimum = own_place("CFGMIN");
  msd = own_place(job.files.msd);
  for (std::string type : job.system.field.types) {
    std::ranges::replace(type, '/', '_');
    vaf.push_back(own_place("VAFDAT_" + type));
  }
  const fs::path last = place(job.files.revcon);
  folder = is_special(last) ? out.value_or(job.folder) : last.parent_path();
  summary = own(folder / summary_name);
  checkpoint = own(folder / Checkpoints::file_name);
}

std::vector<fs::path> Paths::of_analyses() const {
  std::vector<fs::path> files = vaf;
  files.insert(files.end(),
               {defects[0], defects[1], defect_counts[0], defect_counts[1], displacements, msd});
  return files;
}

std::vector<fs::path> Paths::written(const dlpoly::Job& job, const Timetable& timetable) const {
  std::vector<fs::path> files;
  if (!job.schedule.output_to_screen) files.push_back(output);
  if (!timetable.statis.empty()) files.push_back(statis);
  if (!timetable.trajectory.empty()) files.push_back(history);
  if (!timetable.rdf.empty()) files.push_back(rdf);
  if (!timetable.zdensity.empty()) files.push_back(zdensity);
  if (!timetable.defects.empty()) {
    files.insert(files.end(), {defects[0], defect_counts[0]});
    if (job.schedule.second_reference) files.insert(files.end(), {defects[1], defect_counts[1]});
  }
  if (!timetable.displacements.empty()) files.push_back(displacements);
  if (!timetable.msd.empty()) files.push_back(msd);
  if (job.settings.minimisation) files.push_back(minimum);
  if (!timetable.vaf.empty()) files.insert(files.end(), vaf.begin(), vaf.end());
  files.insert(files.end(), {revcon, revive, summary, checkpoint});
  return files;
}

bool is_input(const fs::path& path, const dlpoly::Job& job) {
  return std::ranges::any_of(job.inputs, [&](const fs::path& input) {
    std::error_code missing;
    return fs::equivalent(path, input, missing);
  });
}

void prepare_paths(const Paths& paths, const dlpoly::Job& job, const Timetable& timetable) {
  std::set<fs::path> taken;
  for (const fs::path& path : paths.written(job, timetable)) {
    if (is_special(path)) continue;
    const auto refusal = [&](std::string_view reason) {
      return InputError(fmt::format("cannot write {}: {}", path.string(), reason));
    };
    const fs::path folder = fs::absolute(path).parent_path();
    if (const std::error_code error = prepare_folder(folder)) {
      throw refusal(error.message() + "; choose another folder with --out");
    }
    if (fs::is_directory(path)) throw refusal("it is a folder");
    if (!taken.insert(fs::canonical(folder) / path.filename()).second) {
      throw refusal("two outputs have this name");
    }
    if (path != paths.revcon && path != paths.revive && is_input(path, job)) {
      throw refusal("it is an input of this run");
    }
  }
}

}  // namespace tercet::md::output
