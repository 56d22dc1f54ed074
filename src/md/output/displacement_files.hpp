// RSDDAT and MSDTMP. Every rank has each, and makes every call. `job` must outlive them.
#pragma once

#include "md/analysis/atom_kinds.hpp"
#include "md/output/frame_file.hpp"

namespace tercet::md::output {

KeptPart rsddat_to_keep(const std::filesystem::path& path, const dlpoly::Job& job, uint64_t until);
KeptPart msdtmp_to_keep(const std::filesystem::path& path, const dlpoly::Job& job, uint64_t until);

/// Lists the atoms, other than shells, that are far from the nearest image of where they began.
class Rsddat {
 public:
  /// `origins` are this rank's, as fractions of the cell.
  Rsddat(const std::filesystem::path& path, const dlpoly::Job& job, std::vector<Vec3d> origins,
         const KeptPart& kept = {});

  void write(const Frame& frame, int threads = 1);
  void close() { file_.close(); }

 private:
  const dlpoly::Job& job_;
  std::vector<AtomKind> kinds_;
  std::vector<Vec3d> origins_;
  FrameFile file_;
};

/// Lists each atom's displacement and temperature.
class Msdtmp {
 public:
  Msdtmp(const std::filesystem::path& path, const dlpoly::Job& job, const KeptPart& kept = {});

  void write(const Frame& frame, int threads = 1);
  void close() { file_.close(); }

 private:
  const dlpoly::Job& job_;
  FrameFile file_;
};

}  // namespace tercet::md::output
