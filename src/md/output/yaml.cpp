#include "md/output/yaml.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "core/io/encoding.hpp"
#include "core/io/text.hpp"

namespace tercet::md::output {

std::string yaml_string(std::string_view text) {
  // A JSON string is a YAML one. Escaping is left for the characters that YAML forbids.
  const std::string quoted = nlohmann::json(as_utf8(printable(text))).dump();
  std::string allowed;
  for (std::size_t i = 0; i < quoted.size(); ++i) {
    const std::string_view rest = std::string_view(quoted).substr(i);
    if (rest[0] == '\xc2' && static_cast<unsigned char>(rest[1]) < 0xa0) {
      allowed += fmt::format("\\x{:02x}", static_cast<unsigned char>(quoted[++i]));
    } else if (rest.starts_with("\xef\xbf\xbe") || rest.starts_with("\xef\xbf\xbf")) {
      allowed += rest[2] == '\xbe' ? "\\ufffe" : "\\uffff";
      i += 2;
    } else {
      allowed += rest[0];
    }
  }
  return allowed;
}

std::string yaml_numbers(std::span<const double> values) {
  return fmt::format("{:15.7E}", fmt::join(values, ","));
}

}  // namespace tercet::md::output
