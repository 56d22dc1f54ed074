#pragma once

#include <functional>
#include <string_view>

namespace tercet {

/// For what the user should know while a run goes on. `kind` is such as "note" or "warning".
using Tell = std::function<void(std::string_view kind, std::string_view message)>;

}  // namespace tercet
