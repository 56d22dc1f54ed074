// A model holds the terms of one copy of each molecule. A rank repeats them for the atoms it has.
#pragma once

#include <algorithm>
#include <vector>

#include "core/device/portable.hpp"

namespace tercet::md {

template <class T>
uint32_t count_of(const std::vector<T>& array) {
  return static_cast<uint32_t>(array.size());
}

/// Records whose `atoms` are sites, in the order of the sites that lead them.
template <class Record>
struct Pattern {
  std::vector<Record> records;
  std::vector<uint32_t> starts;  ///< of each site's records, once it is closed, and then the end

  [[nodiscard]] bool empty() const { return records.empty(); }

  void add(uint32_t leader, const Record& record) {
    close(leader);
    records.push_back(record);
  }

  /// Adds a molecule's terms, whose sites count from 0. Each is led by its first.
  void add_terms(std::vector<Record> terms, uint32_t first_site) {
    std::ranges::stable_sort(terms, {}, [](const Record& term) { return term.atoms[0]; });
    for (Record& term : terms) {
      for (uint32_t& site : term.atoms) site += first_site;
      add(term.atoms[0], term);
    }
  }

  /// No more records will be led by the first `sites`.
  void close(uint32_t sites) { starts.resize(std::size_t{sites} + 1, count_of(records)); }
};

/// A pattern in a device's memory. An empty one is null.
template <class Record>
struct SharedPattern {
  const Record* records = nullptr;
  const uint32_t* starts = nullptr;
};

/// A pattern repeated for a rank's atoms, with their local numbers in place of sites.
template <class Record>
struct Repeated {
  Record* records = nullptr;
  uint32_t count = 0;

  TERCET_INLINE const Record& operator[](uint32_t index) const { return records[index]; }
};

}  // namespace tercet::md
