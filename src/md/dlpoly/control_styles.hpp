// What the readers of the two styles of CONTROL share.
#pragma once

#include "md/dlpoly/control.hpp"
#include "md/dlpoly/record.hpp"
#include "md/dlpoly/vocabulary.hpp"

namespace tercet::md::dlpoly {

inline constexpr uint64_t max_steps = 1'000'000'000'000'000;
inline constexpr uint64_t max_stack_size = 10'000'000;
inline constexpr uint64_t max_nfold = 1000;
inline constexpr double default_timestep = 0.001;
inline constexpr double usual_survey_distance = 0.75;
inline constexpr double least_displacement = 0.15;

Control read_old_control(TextFile& file, std::optional<uint64_t> steps);
Control read_new_control(TextFile& file, std::optional<uint64_t> steps);

/// A word that is known but not acted on, and the feature that it stands for.
using Feature = Keyword<std::string_view>;

struct Word {
  std::string_view word;
};

void warn_of_missing_output(Control& control, const Record& record, std::string_view output);

EnsembleKind take_ensemble_kind(Record& record);
Coupling take_coupling(Record& record, EnsembleKind kind);
MixingRule take_mixing_rule(Record& record);
Criterion take_criterion(Record& record);
int take_spline_order(Record& record);
double take_precision(Record& record);

/// Of a minimiser. As in DL_POLY, one that is 0 or out of bounds gives way to the default.
double bounded_tolerance(Control& control, const Record& record, Criterion criterion, double given);

/// The greater of the two, with a warning if that overrides a value above 0.
double raised_to(double least, Control& control, const Record& record, double given);

/// Of an impact: up to three components. If all are 0 it is the default.
Vec3d take_direction(Record& record);

/// With DL_POLY's default for a number that is 0.
CorrelationSchedule correlation_schedule(uint64_t interval, uint64_t length);

/// From one to three numbers.
uint64_t take_seed(Record& record);
uint64_t mixed_seed(const std::array<int64_t, 3>& numbers);

/// In the order xx, yy, zz, xy, xz, yz.
Mat3d symmetric_matrix(const std::array<double, 6>& entries);

/// `file` is one of DL_POLY's words, such as "config". Returns false if it is none of them.
bool set_file_name(Control& control, std::string_view file, std::string_view name);

}  // namespace tercet::md::dlpoly
