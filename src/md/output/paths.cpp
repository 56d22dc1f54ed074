#include "md/output/paths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/errors.hpp"
#include "core/io/checkpoints.hpp"
#include "core/io/output_folder.hpp"
#include "md/output/text_file.hpp"

namespace tercet::md::output {

namespace fs = std::filesystem;

Paths::Paths(const dlpoly::Job& job, const std::optional<fs::path>& out) {
  const auto place = [&](const fs::path& name) {
    const fs::path given = job.folder / name;
    return out && !is_special(given) ? *out / name.filename() : given;
  };
  output = place(job.files.output);
  statis = place(job.files.statis);
  history = place(job.files.history);
  revcon = place(job.files.revcon);
  revive = place(job.files.revive);
  rdf = place(job.files.rdf);
  zdensity = place(job.files.zdensity);
  folder = is_special(revcon) ? out.value_or(job.folder) : revcon.parent_path();
  summary = folder / "summary.json";
  checkpoint = folder / Checkpoints::file_name;
  if (job.ranks.first()) return;
  for (fs::path* file :
       {&output, &statis, &history, &revcon, &revive, &rdf, &zdensity, &summary, &checkpoint})
    *file = "/dev/null";
}

std::vector<fs::path> Paths::written(const dlpoly::Job& job, const Timetable& timetable) const {
  std::vector<fs::path> files;
  if (!job.schedule.output_to_screen) files.push_back(output);
  if (!timetable.statis.empty()) files.push_back(statis);
  if (!timetable.trajectory.empty()) files.push_back(history);
  if (!timetable.rdf.empty()) files.push_back(rdf);
  if (!timetable.zdensity.empty()) files.push_back(zdensity);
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
