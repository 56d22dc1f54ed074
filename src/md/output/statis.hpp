#pragma once

#include "md/output/columns.hpp"
#include "md/output/kept_part.hpp"
#include "md/output/text_file.hpp"

namespace tercet::md::output {

/// The whole records of `path` up to a step, by default the job's first. Nothing, if it has another
/// layout.
KeptPart statis_to_keep(const std::filesystem::path& path, const dlpoly::Job& job,
                        std::optional<uint64_t> until = {});

class Statis {
 public:
  Statis(const std::filesystem::path& path, const dlpoly::Job& job, const KeptPart& kept = {});

  /// Passes over a step that the file had already.
  void write(const Record& record);
  void close() { file_.close(); }

 private:
  TextFile file_;
  KeptPart kept_;
  bool yaml_;
};

}  // namespace tercet::md::output
