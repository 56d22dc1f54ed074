#include "plasma/equilibrium/eqdsk_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/io/text_reader.hpp"
#include "core/io/words.hpp"
#include "plasma/equilibrium/file_numbers.hpp"

namespace tercet::plasma {
namespace {

constexpr std::size_t most_megabytes = 128;
constexpr Range points_allowed{9, 2049};
constexpr std::size_t header_numbers = 20;
/// Nothing past the largest grid and a boundary is of use.
constexpr std::size_t most_numbers = 4'400'000;

bool is_count(double value) { return value >= 0 && value < 1e7 && value == std::floor(value); }

struct Size {
  std::size_t columns, rows;

  [[nodiscard]] std::size_t flux_start() const { return header_numbers + 4 * columns; }
  [[nodiscard]] std::size_t q_start() const { return flux_start() + columns * rows; }
  [[nodiscard]] std::size_t end() const { return q_start() + columns; }
};

/// Zero unless `word` is all a whole number.
double count_in(std::string_view word) {
  word = trimmed(word);
  const double value = take_field(word).value_or(0);
  return word.empty() && is_count(value) ? value : 0;
}

/// What the first line may mean, the likeliest first. The comment can hold integers, a writer can
/// add some, and those of four digits touch.
std::vector<Size> sizes_in(std::string_view line) {
  std::vector<Size> sizes;
  const auto add = [&](double columns, double rows) {
    if (points_allowed.holds(columns) && points_allowed.holds(rows))
      sizes.push_back({static_cast<std::size_t>(columns), static_cast<std::size_t>(rows)});
  };
  std::vector<double> counts;
  for (std::string_view rest = line; !rest.empty() && counts.size() < 5;) {
    const std::size_t start = rest.find_last_of(" \t,") + 1;
    if (start < rest.size()) counts.push_back(count_in(rest.substr(start)));
    rest = rest.substr(0, start > 0 ? start - 1 : 0);
  }
  if (counts.size() > 1) add(counts[1], counts[0]);
  if (line.size() >= 8)
    add(count_in(line.substr(line.size() - 8, 4)), count_in(line.substr(line.size() - 4)));
  for (std::size_t k = 1; k + 1 < counts.size(); ++k) add(counts[k + 1], counts[k]);
  return sizes;
}

/// Every number up to the end of the file, or up to other text such as EFIT's namelists.
struct Numbers {
  std::vector<double> values;
  std::vector<std::pair<std::size_t, std::size_t>> non_finite;  ///< the index, and the line
  std::string ending = "the end of the file";

  explicit Numbers(TextReader& file) {
    while (const auto line = file.next()) {
      if (!take(*line, file.line_number())) return;
    }
  }

  bool take(std::string_view text, std::size_t line) {
    for (text = trimmed(text); !text.empty(); text = trimmed(text)) {
      const std::optional<double> value = take_field(text);
      if (!value) {
        ending = excerpt(text);
        return false;
      }
      if (values.size() == most_numbers) return false;
      if (!std::isfinite(*value)) non_finite.emplace_back(values.size(), line);
      values.push_back(*value);
      if (text == "," || text.starts_with(", ")) text.remove_prefix(1);
    }
    return true;
  }

  /// Whether the arrays end with the numbers, or where the counts of the outlines stand.
  [[nodiscard]] bool fit(Size size) const {
    if (values.size() <= size.end()) return values.size() == size.end();
    return is_count(values[size.end()]) &&
           (values.size() == size.end() + 1 || is_count(values[size.end() + 1]));
  }

  [[nodiscard]] std::vector<double> part(std::size_t first, std::size_t count) const {
    const auto span = std::span(values).subspan(first, count);
    return {span.begin(), span.end()};
  }
};

Size size_of(const TextReader& file, const std::vector<Size>& sizes, const Numbers& numbers) {
  const auto fitting = std::ranges::find_if(sizes, [&](Size size) { return numbers.fit(size); });
  if (fitting != sizes.end()) return *fitting;
  const Size size = sizes.front();
  if (numbers.values.size() < size.end()) {
    file.fail(
        fmt::format("found {} after {} numbers, expected {} for a grid of {} "
                    "x {}; the file is truncated or damaged",
                    numbers.ending, numbers.values.size(), size.end(), size.columns, size.rows));
  }
  file.refuse(
      0, fmt::format("found {:g} after the arrays of a grid of {} x {}, expected the number of "
                     "boundary points; the sizes on the first line do not match the data",
                     numbers.values[size.end()], size.columns, size.rows));
}

void require_finite(const TextReader& file, const Numbers& numbers, std::size_t first,
                    std::size_t count, std::string_view name) {
  for (const auto& [index, line] : numbers.non_finite) {
    if (index >= first && index < first + count)
      file.refuse(line,
                  fmt::format("found NaN or an overflow in {}, expected a finite number", name));
  }
}

std::vector<PlanePoint> boundary_of(const TextReader& file, const Numbers& numbers,
                                    std::size_t start) {
  const std::vector<double>& values = numbers.values;
  std::vector<PlanePoint> points;
  const std::size_t count = start < values.size() ? static_cast<std::size_t>(values[start]) : 0;
  for (std::size_t at = start + 2; points.size() < count; at += 2) {
    if (at + 1 >= values.size()) {
      file.fail(fmt::format("found {} after {} boundary points, expected {}; the file is truncated",
                            numbers.ending, points.size(), count));
    }
    points.push_back({values[at], values[at + 1]});
  }
  return points;
}

}  // namespace

EqdskFile read_eqdsk(const std::filesystem::path& path) {
  TextReader file(path, {.most_megabytes = most_megabytes, .allows_zeros = true});
  std::optional<std::string_view> title = file.next();
  while (title && title->empty()) title = file.next();
  const std::vector<Size> sizes = sizes_in(title.value_or(""));
  if (sizes.empty()) {
    file.fail(
        fmt::format("found {}, expected the first line of a G-EQDSK file, "
                    "which ends with nw and nh, each from {} to {}",
                    title ? excerpt(*title) : "nothing", points_allowed.low, points_allowed.high));
  }
  const Numbers numbers(file);
  const Size size = size_of(file, sizes, numbers);
  require_finite(file, numbers, 0, 2, "rdim or zdim");
  require_finite(file, numbers, 3, 2, "rleft or zmid");
  require_finite(file, numbers, header_numbers, size.columns, "fpol");
  require_finite(file, numbers, size.flux_start(), size.columns * size.rows, "psirz");
  const std::vector<double>& head = numbers.values;
  // Within these, a grid's points cannot round to one another.
  constexpr Range lengths{1e-4, 1e6};
  if (!(lengths.holds(head[0]) && lengths.holds(head[1]) && head[3] >= 0 &&
        head[3] <= lengths.high && std::abs(head[4]) <= lengths.high)) {
    file.refuse(
        0,
        fmt::format("found rdim = {:g}, zdim = {:g}, rleft = {:g} and zmid = {:g}, expected a grid "
                    "of some size at R >= 0: from 0.1 mm, and within 1000 km",
                    head[0], head[1], head[3], head[4]));
  }
  std::vector<PlanePoint> boundary = boundary_of(file, numbers, size.end());
  const std::size_t used = size.end() + (boundary.empty() ? 0 : 2 + 2 * boundary.size());
  return {.columns = size.columns,
          .rows = size.rows,
          .major = {head[3], head[3] + head[0]},
          .height = {head[4] - head[1] / 2, head[4] + head[1] / 2},
          .axis = {head[5], head[6]},
          .flux_ends = {{{head[7], head[8]}, {head[11], head[17]}}},
          .field = head[9],
          .current = head[10],
          .current_function = numbers.part(header_numbers, size.columns),
          .pressure = numbers.part(header_numbers + size.columns, size.columns),
          .q = numbers.part(size.q_start(), size.columns),
          .flux = numbers.part(size.flux_start(), size.columns * size.rows),
          .boundary = std::move(boundary),
          .digest = digest_of(std::span(head).first(used))};
}

}  // namespace tercet::plasma
