#include "md/output/yaml.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "core/io/text.hpp"

namespace tercet::md::output {

std::string yaml_string(std::string_view text) {
  // A JSON string is a YAML one. Escaping is left for the characters that YAML forbids.
  const nlohmann::json json(printable(text));
  const std::string quoted = json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  std::string allowed;
  for (std::size_t i = 0; i < quoted.size(); ++i) {
    if (quoted[i] == '\xc2' && static_cast<unsigned char>(quoted[i + 1]) < 0xa0) {
      allowed += fmt::format("\\x{:02x}", static_cast<unsigned char>(quoted[++i]));
    } else {
      allowed += quoted[i];
    }
  }
  return allowed;
}

std::string yaml_numbers(std::span<const double> values) {
  return fmt::format("{:15.7E}", fmt::join(values, ","));
}

}  // namespace tercet::md::output
