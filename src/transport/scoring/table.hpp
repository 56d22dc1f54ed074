// Tables of named columns, and the files that hold them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace tercet::transport {

/// How many are gathered before they are written.
inline constexpr std::size_t rows_at_once = 1U << 16U;
inline constexpr const char* hits_table = "hits";

struct Column {
  std::string name, units;
  std::variant<std::vector<int32_t>, std::vector<int64_t>, std::vector<float>, std::vector<double>,
               std::vector<std::string>>
      values;
};

class Table {
 public:
  explicit Table(std::string name) : name_(std::move(name)) {}

  template <class T>
  void add_columns(std::initializer_list<std::string> names, const std::string& units = "1") {
    for (const std::string& name : names) columns_.push_back({name, units, std::vector<T>{}});
  }

  /// Fills the next cells, row after row. Each value has exactly its column's type.
  template <class... T>
  void put(const T&... values) {
    (std::get<std::vector<T>>(columns_[cells_++ % columns_.size()].values).push_back(values), ...);
  }

  /// Has `fill(name, span)` give so many more values to each column of numbers, while it succeeds.
  template <class Fill>
  bool add_rows(std::size_t count, const Fill& fill) {
    cells_ += count * columns_.size();
    for (Column& column : columns_) {
      const auto extend = [&]<class T>(std::vector<T>& values) {
        values.resize(values.size() + count);
        if constexpr (std::is_arithmetic_v<T>) {
          return fill(column.name, std::span(values).last(count));
        } else {
          return true;
        }
      };
      if (!std::visit(extend, column.values)) return false;
    }
    return true;
  }

  /// Keeps the columns.
  void clear() {
    for (Column& column : columns_) std::visit([](auto& values) { values.clear(); }, column.values);
    cells_ = 0;
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] std::size_t rows() const { return cells_ / columns_.size(); }

 private:
  std::string name_;
  std::vector<Column> columns_;
  std::size_t cells_ = 0;
};

/// Its functions throw if the file cannot be written.
class TableFile {
 public:
  virtual ~TableFile() = default;

  /// Adds the rows to the table of that name, which the first call creates.
  virtual void append(const Table& table) = 0;
  /// `about` has one row, which describes the file.
  virtual void close(const Table& about) = 0;
};

/// One table of a closed TableFile.
class TableSource {
 public:
  virtual ~TableSource() = default;

  /// Adds rows to `table`, which names the columns. Returns false if the file lacks some.
  virtual bool read(uint64_t first, std::size_t count, Table& table) = 0;
};

struct TableFormat {
  std::unique_ptr<TableFile> (*create)(const std::filesystem::path& file);
  /// Null if the file cannot be read, or has no table of that name.
  std::unique_ptr<TableSource> (*open)(const std::filesystem::path& file, const Table& like);
  /// Throws an InputError if a table cannot have so many.
  void (*check_rows)(uint64_t rows);
};

/// A table is a group with a data set for each column, and `about` is the root's attributes.
std::unique_ptr<TableFile> hdf5_tables(const std::filesystem::path& file);
std::unique_ptr<TableSource> hdf5_source(const std::filesystem::path& file, const Table& like);

inline constexpr TableFormat hdf5_format{hdf5_tables, hdf5_source, [](uint64_t) {}};

}  // namespace tercet::transport
