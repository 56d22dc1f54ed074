#include "md/dlpoly/fortran_format.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <memory>

#include "core/io/encoding.hpp"

namespace tercet::md::dlpoly {
namespace {

/// Holds the largest double in fixed notation.
using Scratch = std::array<char, 400>;

template <class... Arguments>
std::string_view print(Scratch& scratch, Arguments... arguments) {
  return {scratch.data(),
          std::to_chars(scratch.data(), std::to_address(scratch.end()), arguments...).ptr};
}

void append_right(std::string& out, std::string_view text, int width) {
  out.append(static_cast<std::size_t>(std::max(1, width - static_cast<int>(text.size()))), ' ');
  out += text;
}

void append_not_finite(std::string& out, double value, int width) {
  const std::string_view infinite = value > 0 ? "Inf" : "-Inf";
  append_right(out, std::isnan(value) ? "NaN" : infinite, width);
}

}  // namespace

void append_a(std::string& out, std::string_view text, int width) {
  const auto size = static_cast<std::size_t>(width);
  const std::string_view kept = whole_letters(text, size);
  out.append(kept).append(size - kept.size(), ' ');
}

void append_i(std::string& out, int64_t value, int width) {
  Scratch scratch;
  append_right(out, print(scratch, value), width);
}

void append_f(std::string& out, double value, int width, int decimals) {
  Scratch scratch;
  for (; std::isfinite(value) && decimals > 0; --decimals) {
    const std::string_view text = print(scratch, value, std::chars_format::fixed, decimals);
    if (std::ssize(text) < width) {
      append_right(out, text, width);
      return;
    }
  }
  append_e(out, value, width, std::max(0, width - 7));
}

void append_e(std::string& out, double value, int width, int decimals) {
  if (!std::isfinite(value)) {
    append_not_finite(out, value, width);
    return;
  }
  Scratch scratch;
  std::string_view text = print(scratch, value, std::chars_format::scientific, decimals);
  while (std::ssize(text) >= width && decimals > 0) {
    text = print(scratch, value, std::chars_format::scientific, --decimals);
  }
  scratch[text.rfind('e')] = 'E';
  append_right(out, text, width);
}

void append_g(std::string& out, double value, int width, int digits) {
  if (!std::isfinite(value)) {
    append_not_finite(out, value, width);
    return;
  }
  // The form depends on the exponent after rounding, so round first: d.ddde+xx.
  Scratch rounded;
  const std::string_view text =
      print(rounded, std::abs(value), std::chars_format::scientific, digits - 1);
  const std::string_view power = text.substr(text.rfind('e') + 1);
  int exponent = 0;
  for (const char digit : power.substr(1)) exponent = 10 * exponent + (digit - '0');
  const int whole_digits = 1 + (power[0] == '-' ? -exponent : exponent);
  rounded[1] = rounded[0];
  const char* const figures = &rounded[1];
  const bool fixed = whole_digits >= 0 && whole_digits <= digits;
  if (std::abs(whole_digits) > 99) {
    append_e(out, value, width, digits - 1);
    return;
  }

  Scratch field;
  char* end = field.data();
  if (std::signbit(value)) *end++ = '-';
  const int before_point = fixed ? whole_digits : 0;
  if (before_point == 0) *end++ = '0';
  end = std::copy_n(figures, before_point, end);
  *end++ = '.';
  end = std::copy(figures + before_point, figures + digits, end);
  if (fixed) {
    end = std::fill_n(end, 4, ' ');
  } else {
    *end++ = 'E';
    *end++ = whole_digits < 0 ? '-' : '+';
    *end++ = static_cast<char>('0' + std::abs(whole_digits) / 10);
    *end++ = static_cast<char>('0' + std::abs(whole_digits) % 10);
  }
  append_right(out, {field.data(), end}, width);
}

}  // namespace tercet::md::dlpoly
