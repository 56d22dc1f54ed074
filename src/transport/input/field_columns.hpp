// The text of a field map: its header, and the numbers in each row.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "transport/field/field_map.hpp"

namespace tercet::transport {

/// In the coordinates of a FieldMap.
struct FieldRow {
  Vec3f position, tesla;
};

/// What a table's columns hold. Its functions throw InputErrors that do not name the line.
class FieldColumns {
 public:
  /// Whether a line holds more than a comment or separators.
  static bool has_content(std::string_view line);

  /// Takes each line in turn, and gives nothing for a header, a comment or a blank.
  std::optional<FieldRow> read(std::string_view line);

  [[nodiscard]] GridKind kind() const { return kind_; }

 private:
  struct Column {
    std::size_t slot;  ///< 0 to 2 for the position, and 3 to 5 for the field
    double unit;

    bool operator==(const Column&) const = default;
  };

  bool read_header(std::string_view text);
  void split_cells(std::string_view text);

  GridKind kind_ = GridKind::cartesian;
  std::vector<Column> columns_;
  bool has_rows_ = false;
  std::vector<std::string_view> cells_;
};

}  // namespace tercet::transport
