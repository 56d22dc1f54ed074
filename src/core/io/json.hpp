// For headers that only pass JSON along. To use it, include summary.hpp.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>

namespace tercet {

using Json = nlohmann::ordered_json;

/// Adds to a summary what its engine does not know of, such as a profile. It may be empty.
using Appendix = std::function<void(Json& summary)>;

}  // namespace tercet
