#include "transport/resume/hit_parts.hpp"

#include <fmt/format.h>

#include <cstring>
#include <stdexcept>

#include "core/io/output_folder.hpp"
#include "core/trace/scope.hpp"

namespace tercet::transport {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t words_per_part = 3;

/// The sum of the values' bits, each times an odd number for its place, so pieces add up. It covers
/// the rows from `from` on, of which the first is the run's row `number`.
uint64_t checksum(const Table& table, std::size_t from, uint64_t number) {
  uint64_t sum = 0;
  uint64_t of_column = 1;
  for (const Column& column : table.columns()) {
    of_column *= 0x9e3779b97f4a7c15U;
    const auto add = [&]<class T>(const std::vector<T>& values) {
      if constexpr (std::is_arithmetic_v<T>) {
        uint64_t weight = of_column * (2 * number + 1);
        for (const T& value : std::span(values).subspan(from)) {
          uint64_t bits = 0;
          std::memcpy(&bits, &value, sizeof value);
          sum += (bits ^ (bits >> 32U)) * weight;
          weight += 2 * of_column;
        }
      }
    };
    std::visit(add, column.values);
  }
  return sum;
}

Table without_rows(Table table) {
  table.clear();
  return table;
}

}  // namespace

HitParts::HitParts(fs::path file, const TableFormat& format)
    : file_(std::move(file)), draft_(draft_of(file_)), format_(format) {}

HitParts::~HitParts() {
  open_.reset();
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

fs::path HitParts::path_of(const Part& part) const {
  if (part.is_whole_file) return file_;
  return file_.parent_path() / folder_name /
         fmt::format("from-row-{}{}", part.first_row, file_.extension().string());
}

void HitParts::append(const Table& table) {
  if (!open_) open_ = format_.create(draft_);
  if (table.name() == hits_table) {
    format_.check_rows(rows_ + table.rows());
    unsealed_.checksum += checksum(table, 0, rows_);
    unsealed_.rows += table.rows();
    rows_ += table.rows();
  }
  open_->append(table);
}

void HitParts::close(const Table& about) {
  open_->close(about);
  open_.reset();
}

void HitParts::seal() {
  if (!open_) return;
  Table about("about");
  about.add_columns<int64_t>({"first_row"});
  about.put(static_cast<int64_t>(unsealed_.first_row));
  close(about);
  if (unsealed_.rows == 0) {
    fs::remove(draft_);
    return;
  }
  const fs::path path = path_of(unsealed_);
  sync_to_disk(draft_);
  fs::create_directories(path.parent_path());
  fs::rename(draft_, path);
  sync_to_disk(path.parent_path());
  sync_to_disk(path.parent_path().parent_path());
  parts_.push_back(unsealed_);
  unsealed_ = {.first_row = rows_};
}

void HitParts::read(const Part& part, Table& hits, const std::function<void()>& full) const {
  const fs::path path = path_of(part);
  if (!fs::is_regular_file(path)) throw std::runtime_error(path.string() + " is missing");
  const auto damaged = [&] {
    return std::runtime_error(fmt::format("{} is damaged: it lacks the {} hits that were written",
                                          path.string(), part.rows));
  };
  const std::unique_ptr<TableSource> source = format_.open(path, hits);
  uint64_t sum = 0;
  for (uint64_t row = 0; row < part.rows;) {
    const std::size_t before = hits.rows();
    const std::size_t count = std::min(rows_at_once - before, part.rows - row);
    if (!source || !source->read(row, count, hits)) throw damaged();
    sum += checksum(hits, before, part.first_row + row);
    row += count;
    if (hits.rows() == rows_at_once) full();
  }
  if (sum != part.checksum) throw damaged();
}

void HitParts::join(const Table& hits) {
  if (parts_.empty()) return;
  const trace::Scope scope("join hits");
  seal();
  rows_ = 0;
  unsealed_ = {};
  Table piece = without_rows(hits);
  const auto pass_on = [&] {
    append(piece);
    piece.clear();
  };
  for (const Part& part : parts_) read(part, piece, pass_on);
  pass_on();
}

void HitParts::settle() {
  sync_to_disk(file_);
  sync_to_disk(file_.parent_path());
  parts_.clear();
  unsealed_.is_whole_file = true;
  if (rows_ > 0) parts_.push_back(unsealed_);
}

void HitParts::remove_spare_parts() const { fs::remove_all(file_.parent_path() / folder_name); }

std::vector<uint64_t> HitParts::list() const {
  std::vector<uint64_t> words;
  for (const Part& part : parts_)
    words.insert(words.end(), {part.rows, part.checksum, part.is_whole_file ? 1U : 0U});
  return words;
}

void HitParts::restore(const std::vector<uint64_t>& list, const Table& hits,
                       const CheckpointReader& checkpoint) {
  Table piece = without_rows(hits);
  for (std::size_t i = 0; i + words_per_part <= list.size(); i += words_per_part) {
    parts_.push_back({rows_, list[i], list[i + 1], list[i + 2] != 0});
    try {
      read(parts_.back(), piece, [&] { piece.clear(); });
    } catch (const std::runtime_error& error) {
      checkpoint.refuse(error.what());
    }
    rows_ += list[i];
  }
  unsealed_ = {.first_row = rows_};
}

}  // namespace tercet::transport
