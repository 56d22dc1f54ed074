#include <fmt/format.h>

#include <array>

#include "md/dlpoly/fortran_format.hpp"
#include "md/output/log.hpp"

namespace tercet::md::output {
namespace {

constexpr std::size_t per_row = 9;

std::string rows(const std::array<std::string, 3>& leads, const std::vector<double>& values) {
  std::string text;
  for (std::size_t row = 0; row < leads.size(); ++row) {
    text += fmt::format("{:>13}", leads[row]);
    for (std::size_t i = 0; i < per_row; ++i)
      dlpoly::append_e(text, values[row * per_row + i], 12, 4);
    text += '\n';
  }
  return text;
}

std::array<std::string, 3> clocks(uint64_t step, double time, double seconds) {
  std::array<std::string, 3> leads{std::to_string(step)};
  dlpoly::append_f(leads[1], time, 13, 5);
  dlpoly::append_f(leads[2], seconds, 13, 3);
  return leads;
}

}  // namespace

std::string table_rule() { return std::string(130, '-') + '\n'; }

std::string table_heading() {
  constexpr std::string_view form =
      "{:>13}{:>12}{:>12}{:>12}{:>12}{:>12}{:>12}{:>12}{:>12}{:>12}\n";
  return table_rule() +
         fmt::format(form, "step", "eng_tot", "temp_tot[K]", "eng_cfg", "eng_src", "eng_cou",
                     "eng_bnd", "eng_ang", "eng_dih", "eng_tet") +
         fmt::format(form, "time[ps]", "eng_pv", "temp_rot[K]", "vir_cfg", "vir_src", "vir_cou",
                     "vir_bnd", "vir_ang", "vir_con", "vir_tet") +
         fmt::format(form, "cpu  [s]", "volume", "temp_shl[K]", "eng_shl", "vir_shl", "alpha[o]",
                     "beta[o]", "gamma[o]", "vir_pmf", "press") +
         table_rule();
}

std::string table_block(const Record& record, const std::vector<double>& rolling, double seconds) {
  return rows(clocks(record.step, record.time, seconds), record.values) + '\n' +
         rows({"rolling", "averages", ""}, rolling) + table_rule();
}

std::string table_averages(const Averages& averages, double seconds) {
  return table_heading() +
         rows(clocks(averages.steps(), averages.duration(), seconds), averages.means()) + '\n' +
         rows({"       r.m.s. ", "      fluctu- ", "      ations  "}, averages.fluctuations()) +
         table_rule();
}

}  // namespace tercet::md::output
