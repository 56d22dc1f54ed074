#include "md/dlpoly/control_styles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "md/dlpoly/numbers.hpp"

namespace tercet::md::dlpoly {
namespace {

constexpr auto ensemble_kinds = std::to_array<Keyword<EnsembleKind>>({
    {"nve|", EnsembleKind::nve},
    {"pmf|", EnsembleKind::nve},
    {"nvt|", EnsembleKind::nvt},
    {"npt|", EnsembleKind::npt},
    {"nst|", EnsembleKind::nst},
});

constexpr auto thermostats = std::to_array<Keyword<Coupling>>({
    {"evans|", Coupling::evans},
    {"ber|endsen", Coupling::berendsen},
    {"hoover|", Coupling::hoover},
    {"nose|-hoover", Coupling::hoover},
    {"lang|evin", Coupling::langevin},
    {"ander|sen", Coupling::andersen},
});

constexpr auto barostats = std::to_array<Keyword<Coupling>>({
    {"ber|endsen", Coupling::berendsen},
    {"hoover|", Coupling::hoover},
    {"nose|-hoover", Coupling::hoover},
    {"mtk|", Coupling::mtk},
    {"lang|evin", Coupling::langevin},
});

constexpr auto refused_thermostats = std::to_array<Feature>({
    {"gst|", "the gentle stochastic thermostat"},
    {"gentle|", "the gentle stochastic thermostat"},
    {"dpd|", "the DPD thermostat"},
    {"ttm|", "the two-temperature model"},
    {"inhomo|", "the inhomogeneous Langevin thermostat"},
});

constexpr auto mixing_rules = std::to_array<Keyword<MixingRule>>({
    {"off", MixingRule::none},
    {"lore|ntz-berthelot", MixingRule::lorentz_berthelot},
    {"fend|er-halsey", MixingRule::fender_halsey},
    {"hoge|rvorst", MixingRule::hogervorst},
    {"halg|ren", MixingRule::halgren},
    {"wald|man-hagler", MixingRule::waldman_hagler},
    {"tang|-toennies", MixingRule::tang_toennies},
    {"func|tional", MixingRule::functional},
});

constexpr auto criteria = std::to_array<Keyword<Criterion>>({
    {"forc|e", Criterion::force},
    {"ener|gy", Criterion::energy},
    {"dist|ance", Criterion::distance},
});

constexpr auto used_files = std::to_array<Keyword<std::filesystem::path FileNames::*>>({
    {"field", &FileNames::field},
    {"config", &FileNames::config},
    {"tabvdw", &FileNames::table},
    {"revold", &FileNames::revold},
    {"output", &FileNames::output},
    {"statis", &FileNames::statis},
    {"history", &FileNames::history},
    {"revcon", &FileNames::revcon},
    {"revive", &FileNames::revive},
    {"rdf", &FileNames::rdf},
    {"msd", &FileNames::msd},
    {"tabeam", &FileNames::metal_table},
    {"tabbnd", &FileNames::bond_table},
    {"tabang", &FileNames::angle_table},
    {"tabdih", &FileNames::dihedral_table},
    {"tabinv", &FileNames::inversion_table},
});

constexpr auto unused_files = std::to_array<Word>({
    {"control"},
    {"historf"},
    {"cor"},
    {"currents"},
    {"setevb"},
    {"popevb"},
    {"field_2"},
    {"field_3"},
    {"config_2"},
    {"config_3"},
    {"revcon_2"},
    {"revcon_3"},
});

}  // namespace

void warn_of_missing_output(Control& control, const Record& record, std::string_view output) {
  control.warnings.push_back(
      record.remark(fmt::format("Tercet does not write {}; the run goes on", output)));
}

EnsembleKind take_ensemble_kind(Record& record) { return record.choose(ensemble_kinds).meaning; }

Coupling take_coupling(Record& record, EnsembleKind kind) {
  if (kind == EnsembleKind::nve) return Coupling::none;
  if (const Feature* const refused = find_keyword(refused_thermostats, record.peek())) {
    record.unsupported(refused->meaning);
  }
  return (kind == EnsembleKind::nvt ? record.choose(thermostats) : record.choose(barostats))
      .meaning;
}

MixingRule take_mixing_rule(Record& record) { return record.choose(mixing_rules).meaning; }

Criterion take_criterion(Record& record) { return record.choose(criteria).meaning; }

double bounded_tolerance(Control& control, const Record& record, Criterion criterion,
                         double given) {
  struct Bounds {
    double least, most, usual;
  };
  constexpr auto by_criterion =
      std::to_array<Bounds>({{1, 1000, 50}, {0, 0.01, 0.005}, {1e-6, 0.1, 0.005}});
  const auto [least, most, usual] = by_criterion.at(static_cast<std::size_t>(criterion));
  if (given == 0) return usual;
  if (given >= least && given <= most) return given;
  control.warnings.push_back(record.remark(
      fmt::format("the tolerance is outside {:g} to {:g} in internal units, so {:g} is used", least,
                  most, usual)));
  return usual;
}

double raised_to(double least, Control& control, const Record& record, double given) {
  if (given > 0 && given < least) {
    control.warnings.push_back(
        record.remark(fmt::format("{:g} is raised to the least value, {:g}", given, least)));
  }
  return std::max(given, least);
}

Vec3d take_direction(Record& record) {
  std::array<double, 3> parts{};
  for (double& part : parts) part = record.optional_number("a component").value_or(0);
  const Vec3d direction{parts[0], parts[1], parts[2]};
  const double squared = dot(direction, direction);
  if (!std::isfinite(squared)) record.fail("found a direction that overflows, expected a shorter");
  return squared > 0 ? direction : Impact{}.direction;
}

CorrelationSchedule correlation_schedule(uint64_t interval, uint64_t length) {
  if (interval == 0) interval = 50;
  if (length == 0) length = interval >= 100 ? 2 * interval : 100;
  return {interval, length};
}

int take_spline_order(Record& record) {
  const int order = static_cast<int>(record.count("a spline order", 0, max_spline_order));
  return order == 0 ? Electrostatics{}.spline_order : std::max(4, order + order % 2);
}

double take_precision(Record& record) {
  const double precision = to_number(record.peek()).value_or(0);
  if (precision < 1e-20 || precision > 0.5) record.expected("a precision from 1e-20 to 0.5");
  record.take();
  return precision;
}

uint64_t take_seed(Record& record) {
  std::array<int64_t, 3> numbers{};
  for (std::size_t i = 0; i < numbers.size() && (i == 0 || looks_like_number(record.peek())); ++i) {
    if (std::abs(to_number(record.peek()).value_or(infinity)) > 0x1p53) {
      record.expected("an integer of at most 15 digits");
    }
    numbers[i] = std::llround(record.number("an integer"));
  }
  return mixed_seed(numbers);
}

uint64_t mixed_seed(const std::array<int64_t, 3>& numbers) {
  uint64_t seed = 0;
  for (const int64_t number : numbers) {
    Random random(seed, static_cast<uint64_t>(number));
    seed = random.bits();
    seed = seed << 32U | random.bits();
  }
  return seed;
}

Mat3d symmetric_matrix(const std::array<double, 6>& entries) {
  const auto [xx, yy, zz, xy, xz, yz] = entries;
  return {{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}};
}

bool set_file_name(Control& control, std::string_view file, std::string_view name) {
  const auto* const used = find_keyword(used_files, file);
  if (used == nullptr) return find_keyword(unused_files, file) != nullptr;
  if (used->meaning == &FileNames::output && matches(name, "screen")) {
    control.schedule.output_to_screen = true;
  } else if (name == "NONE" || name == "NUL" || name == "/dev/null") {
    control.files.*used->meaning = "/dev/null";
  } else if (!name.empty()) {
    control.files.*used->meaning = name;
  }
  return true;
}

void add_option_words(Vocabulary& vocabulary) {
  vocabulary.add(Treatment::supported, ensemble_kinds, "ensemble")
      .add(Treatment::supported, thermostats, "nvt")
      .add(Treatment::supported, barostats, "npt")
      .add(Treatment::refused, refused_thermostats, "nvt")
      .add(Treatment::supported, mixing_rules, "mixing")
      .add(Treatment::supported, criteria, "minimise")
      .add(Treatment::supported, used_files, "io")
      .add(Treatment::ignored, unused_files, "io");
}

}  // namespace tercet::md::dlpoly
