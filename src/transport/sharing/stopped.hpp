#pragma once

#include <stdexcept>

namespace tercet::transport {

/// Thrown on every rank, once the checkpoint for a signal or for the time limit is written.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tercet::transport
