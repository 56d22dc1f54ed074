#include "md/dlpoly/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/io/text.hpp"
#include "md/dlpoly/numbers.hpp"

namespace tercet::md::dlpoly {

Record::Record(const TextFile& file, std::string_view separators)
    : file_(file.name()), line_number_(file.line_number()), text_(file.line()) {
  std::string line = text_;
  for (const char separator : separators) std::ranges::replace(line, separator, ' ');
  std::string_view rest = line;
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
    // An atom's name may have a comment sign inside it, but a number may not.
    const std::size_t comment = word.find_first_of("#!");
    if (comment == 0 || (comment != std::string_view::npos && looks_like_number(word))) {
      word = word.substr(0, comment);
      rest = {};
    }
    // A decimal comma stays in its word, to be refused if a number is read from it.
    const bool whole = has_decimal_comma(word);
    while (!word.empty()) {
      const std::string_view part = whole ? word : word.substr(0, word.find(','));
      if (!part.empty()) words_.emplace_back(part);
      word.remove_prefix(std::min(word.size(), part.size() + 1));
    }
  }
}

std::optional<Record> Record::next(TextFile& file, std::string_view separators) {
  while (file.next_filled_line()) {
    Record record(file, separators);
    if (!record.empty()) return record;
  }
  return std::nullopt;
}

Record Record::require(TextFile& file, std::string_view expected) {
  std::optional<Record> record = next(file);
  if (!record) file.fail_at_end(expected);
  return std::move(*record);
}

void Record::append(const Record& other) {
  words_.insert(words_.end(), other.words_.begin(), other.words_.end());
}

std::string_view Record::peek() const { return empty() ? std::string_view() : words_[taken_]; }

std::string_view Record::take() { return empty() ? std::string_view() : words_[taken_++]; }

bool Record::accept(std::string_view keyword) {
  if (!matches(peek(), keyword)) return false;
  take();
  return true;
}

double Record::number(std::string_view what, Range range) {
  const std::optional<double> value = to_number(peek());
  if (!value) expected(what);
  if (range == Range::positive && *value <= 0) expected(fmt::format("{} above 0", what));
  if (range == Range::not_negative && *value < 0) expected(fmt::format("{} of 0 or more", what));
  take();
  return *value;
}

std::optional<double> Record::optional_number(std::string_view what) {
  if (!looks_like_number(peek())) return std::nullopt;
  return number(what);
}

uint64_t Record::count(std::string_view what, uint64_t least, uint64_t most) {
  const double value = std::round(to_number(peek()).value_or(-1));
  if (value < static_cast<double>(least) || value > static_cast<double>(most)) {
    expected(fmt::format("{} from {} to {}", what, least, most));
  }
  take();
  return static_cast<uint64_t>(value);
}

std::string Record::place() const { return fmt::format("{}:{}", file_, line_number_); }

std::string Record::remark(std::string_view message) const {
  return fmt::format("{}: {}: {}", place(), excerpt(printable(text_)), message);
}

void Record::fail(std::string_view message) const { throw InputError(remark(message)); }

void Record::expected(std::string_view what) const {
  fail(fmt::format("found {}, expected {}", describe(peek()), what));
}

void Record::unsupported(std::string_view feature) const {
  fail(fmt::format("Tercet does not support {}", feature));
}

}  // namespace tercet::md::dlpoly
