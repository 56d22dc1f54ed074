#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include "core/errors.hpp"

namespace tercet {

/// Whether `read` throws an InputError with `words` in its message.
template <class Read>
testing::AssertionResult refused(Read read, std::string_view words) {
  try {
    read();
  } catch (const InputError& error) {
    if (std::string_view(error.what()).find(words) != std::string_view::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << error.what() << " lacks: " << words;
  }
  return testing::AssertionFailure() << "accepted, in place of: " << words;
}

}  // namespace tercet
