#pragma once

#include "core/io/checkpoint_file.hpp"
#include "transport/scoring/table.hpp"

namespace tercet::transport {

/// A file of hits that survives a kill. Neither HDF5 nor ROOT can be read after one, so each
/// checkpoint closes the rows so far as a part, and the parts are joined at the end. A run that has
/// had no checkpoint writes its file once.
class HitParts final : public TableFile {
 public:
  /// Beside the file.
  static constexpr const char* folder_name = "hits-parts";

  /// Rows go to the `draft_of` the file. Nothing is touched until the first come.
  HitParts(std::filesystem::path file, const TableFormat& format);
  HitParts(const HitParts&) = delete;
  HitParts& operator=(const HitParts&) = delete;
  ~HitParts() override;

  void append(const Table& table) override;
  void close(const Table& about) override;

  [[nodiscard]] uint64_t rows() const { return rows_; }
  /// Whether it goes on from a finished file, which has to stay in its place.
  [[nodiscard]] bool extends_file() const { return !parts_.empty() && parts_[0].is_whole_file; }

  /// Makes a part of the draft, and has the disk hold it.
  void seal();
  /// Starts a draft with the rows of all parts, if there are any. `hits` has their columns.
  void join(const Table& hits);
  /// Once the closed draft has taken the file's name, that is the only part.
  void settle();
  /// Once a checkpoint says so, the others can go.
  void remove_spare_parts() const;

  /// For a checkpoint: each part's rows, its checksum, and whether it is the file itself.
  [[nodiscard]] std::vector<uint64_t> list() const;
  /// Takes up a list, and refuses the checkpoint unless the parts hold those rows.
  void restore(const std::vector<uint64_t>& list, const Table& hits,
               const CheckpointReader& checkpoint);

 private:
  /// The first rows of a file. The finished file of a longer run starts with the same.
  struct Part {
    uint64_t first_row, rows, checksum;
    bool is_whole_file;
  };

  [[nodiscard]] std::filesystem::path path_of(const Part& part) const;
  /// Adds a part's rows to `hits`, and calls `full` to empty that when it holds `rows_at_once`.
  void read(const Part& part, Table& hits, const std::function<void()>& full) const;

  std::filesystem::path file_, draft_;
  TableFormat format_;
  std::unique_ptr<TableFile> open_;
  std::vector<Part> parts_;
  uint64_t rows_ = 0;
  Part unsealed_{};
};

}  // namespace tercet::transport
