#include "md/output/rdf.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/text.hpp"
#include "md/dlpoly/fortran_format.hpp"
#include "md/output/census.hpp"
#include "md/output/yaml.hpp"

namespace tercet::md::output {
namespace {

using namespace dlpoly;

struct Distribution {
  std::string_view first, second;
  std::vector<double> g, neighbours;
};

std::vector<Distribution> distributions(const Job& job, const PairHistogram& histogram) {
  const ForceField& field = job.system.field;
  const std::vector<uint64_t> atoms = atoms_by_type(field);
  const std::size_t bins = job.settings.rdf.bins;
  const double width = job.settings.interactions.cutoff / static_cast<double>(bins);
  const auto frames = static_cast<double>(histogram.frames);
  const double volume = histogram.volume_sum / frames;

  auto wanted = job.schedule.rdf_pairs;
  std::ranges::sort(wanted);
  std::vector<Distribution> all;
  for (const auto [a, b] : wanted) {
    const auto partners = static_cast<double>(atoms[b]);
    const double pairs = static_cast<double>(atoms[a]) * (a == b ? (partners - 1) / 2 : partners);
    if (pairs <= 0) continue;
    Distribution& d = all.emplace_back(field.types[a], field.types[b]);
    double share_within = 0;
    for (std::size_t bin = 0; bin < bins; ++bin) {
      const auto k = static_cast<double>(bin);
      const double shell = 4 * pi * width * width * width * (k * k + k + 1.0 / 3);
      const auto count = static_cast<double>(histogram.counts[type_pair(a, b) * bins + bin]);
      const double share = count / (frames * pairs);
      share_within += share;
      d.g.push_back(share * volume / shell);
      d.neighbours.push_back(share_within * partners);
    }
  }
  return all;
}

std::string plain(const Job& job, const std::vector<double>& radii,
                  const std::vector<Distribution>& all) {
  std::string text;
  append_a(text, printable(job.config_title), 72);
  text += fmt::format("\n{:10}{:10}\n", all.size(), radii.size());
  for (const Distribution& d : all) {
    // A name of eight characters would touch the next.
    append_a(text, d.first, d.first.size() < 8 ? 8 : 9);
    append_a(text, d.second, 8);
    text += '\n';
    for (std::size_t i = 0; i < radii.size(); ++i) {
      for (const double value : {radii[i], d.g[i], d.neighbours[i]}) append_e(text, value, 14, 6);
      text += '\n';
    }
  }
  return text;
}

std::string yaml(const Job& job, const std::vector<double>& radii,
                 const std::vector<Distribution>& all) {
  std::string text =
      fmt::format("{}title: {}\nnpairs: {}\nngrid: {}\ngrid: [ {} ]\nrdfs:\n", yaml_start,
                  yaml_string(job.config_title), all.size(), radii.size(), yaml_numbers(radii));
  for (const Distribution& d : all) {
    text += fmt::format("  - name: [ {}, {} ]\n    gofr: [ {} ]\n    nofr: [ {} ]\n",
                        yaml_string(d.first), yaml_string(d.second), yaml_numbers(d.g),
                        yaml_numbers(d.neighbours));
  }
  return text;
}

}  // namespace

std::string rdf_text(const Job& job, const PairHistogram& histogram) {
  const uint32_t bins = job.settings.rdf.bins;
  std::vector<double> radii(bins);
  for (uint32_t i = 0; i < bins; ++i)
    radii[i] = (i + 0.5) * job.settings.interactions.cutoff / bins;
  const auto all = distributions(job, histogram);
  return job.schedule.rdf_yaml ? yaml(job, radii, all) : plain(job, radii, all);
}

}  // namespace tercet::md::output
