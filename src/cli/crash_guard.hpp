#pragma once

#include <functional>
#include <string>

namespace tercet::cli {

/// Runs another library's parser, which cannot be made safe against every damaged file. A crash
/// ends the program as bad input, with `message`. Under a Host, `work` is first tried in a copy of
/// the process, and a crash there is an InputError; so it must not use threads, scopes or a GPU.
void guard_against_crash(const std::string& message, const std::function<void()>& work);

}  // namespace tercet::cli
