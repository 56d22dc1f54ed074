#pragma once

#include <filesystem>
#include <highfive/highfive.hpp>
#include <stdexcept>

namespace tercet {

/// While one of these lives, HDF5's errors are only thrown.
struct QuietHdf5 {
  // HighFive would print a failure to close a file, after a write has thrown for the same cause.
  QuietHdf5() {
    HighFive::register_logging_callback([](auto&&...) {});
  }

  HighFive::SilenceHDF5 silence;
};

/// For a file that is written. Buffered data would fail only as its array closes, which leaves HDF5
/// ready to crash.
inline HighFive::FileAccessProps unbuffered() {
  HighFive::FileAccessProps properties = HighFive::FileAccessProps::Empty();
  H5Pset_sieve_buf_size(properties.getId(), 0);
  H5Pset_cache(properties.getId(), 0, 0, 0, 1);
  return properties;
}

/// Runs `write`, with the library kept quiet and its failure put in plain words.
template <class Write>
void write_hdf5(const std::filesystem::path& file, const Write& write) {
  const QuietHdf5 quiet;
  try {
    write();
  } catch (const HighFive::Exception& error) {
    throw std::runtime_error("cannot write " + file.string() + "; is the disk full? " +
                             error.what());
  }
}

}  // namespace tercet
