#pragma once

#include <filesystem>
#include <highfive/highfive.hpp>
#include <stdexcept>

namespace tercet {

/// Runs `write`, with the library kept quiet and its failure put in plain words.
template <class Write>
void write_hdf5(const std::filesystem::path& file, const Write& write) {
  const HighFive::SilenceHDF5 errors_are_thrown;
  HighFive::register_logging_callback([](auto&&...) {});
  try {
    write();
  } catch (const HighFive::Exception& error) {
    throw std::runtime_error("cannot write " + file.string() + "; is the disk full? " +
                             error.what());
  }
}

}  // namespace tercet
