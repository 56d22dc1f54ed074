#pragma once

#include "core/io/text_reader.hpp"
#include "transport/input/hepmc_records.hpp"

namespace tercet::transport {

/// The events of a HepMC3 or HepMC2 ASCII file, or of several that are joined end to end.
/// Whatever is wrong with the file is an InputError that names the line.
class HepmcReader {
 public:
  explicit HepmcReader(const std::filesystem::path& file) : lines_(file) {}

  /// Nothing after the last.
  std::optional<GeneratedEvent> next();

 private:
  bool advance();
  [[nodiscard]] bool at_marker() const;
  void read_marker();
  GeneratedEvent read_event();

  TextReader lines_;
  std::vector<std::string_view> words_;  ///< of a line that is still to be dealt with
  int version_ = 0;                      ///< zero outside a listing
  uint64_t events_ = 0;
};

}  // namespace tercet::transport
