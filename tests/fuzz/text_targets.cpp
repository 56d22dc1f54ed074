// What the engines share: lines, TOML, and the values of options.
#include <array>
#include <cmath>

#include "core/io/encoding.hpp"
#include "core/io/summary.hpp"
#include "core/io/text.hpp"
#include "core/io/text_reader.hpp"
#include "core/io/toml.hpp"
#include "core/io/words.hpp"
#include "core/tune/problem.hpp"
#include "fuzz/targets.hpp"

namespace tercet::fuzz {
namespace {

void read_lines(const Scratch& folder, const std::string& input) {
  const bool is_lenient = input.size() % 2 == 0;
  TextReader reader(folder.write("text", input),
                    {.allows_zeros = is_lenient, .allows_returns = is_lenient});
  while (const auto line = reader.next()) {
    const std::string valid = as_utf8(*line);
    require(as_utf8(valid) == valid, "UTF-8 stays as it is");
    // JSON's writer throws on anything but UTF-8.
    require(Json::parse(Json{valid, excerpt(*line)}.dump())[0] == valid, "JSON keeps the text");
  }
}

void read_toml(const Scratch& folder, const std::string& input) {
  parse_toml(folder.write("case.toml", input));
  try {
    std::ignore = toml::parse(strict_toml(input));
    std::ignore = toml::parse(input);
  } catch (const toml::parse_error&) {
    return;
  }
  require(strict_toml(input) == input, "valid TOML is not respelled");
}

void read_quantity(const Scratch& /*folder*/, const std::string& input) {
  constexpr std::array units{Unit{"mm", 1}, Unit{"µm", 1e-3}, Unit{"MeV", 1}, Unit{"PeV", 1e9}};
  const auto items = parse_list(input, 3, "COUNT,FROM,TO");
  const uint64_t count = parse_count(items[0], 1, 1'000'000);
  require(count >= 1 && count <= 1'000'000, "a count is in its range");
  require(std::isfinite(parse_quantity(items[1], units)), "a quantity is finite");
  require(std::isfinite(parse_quantity(items[2], {})), "a number is finite");
}

void read_tuning_values(const Scratch& /*folder*/, const std::string& input) {
  const tune::Problem problem{
      .parameters = {tune::numbers("skin", {0.5, 1, 2}, 1), {"order", {"none", "type"}, "none"}}};
  const Json values = tune::parse_values(input);
  problem.check(values);
  require(tune::parse_values(tune::text_of(values)) == values, "values read back");
}

}  // namespace

std::vector<Target> text_targets() {
  return {{"core_lines", read_lines},
          {"core_toml", read_toml},
          {"core_quantity", read_quantity},
          {"core_tuning", read_tuning_values}};
}

}  // namespace tercet::fuzz
