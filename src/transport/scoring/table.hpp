// Tables of named columns, and the files that hold them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace tercet::transport {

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

/// A table is a group with a data set for each column, and `about` is the root's attributes.
std::unique_ptr<TableFile> hdf5_tables(const std::filesystem::path& file);

}  // namespace tercet::transport
