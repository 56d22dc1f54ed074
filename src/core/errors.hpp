#pragma once

#include <stdexcept>

namespace tercet {

/// The user's input cannot be run. The message says what was found and what was expected.
/// The program exits with status 2 for these, and with 1 for any other exception.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A run has become unstable, and cannot go on. The message says when, where and the likely cause.
class BlowUp : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tercet
