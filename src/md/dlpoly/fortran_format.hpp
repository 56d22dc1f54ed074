// Fortran's edit descriptors, appending to a buffer. Where Fortran would print stars, drop the E of
// an exponent or let two numbers touch, these give up digits: a number always follows a blank.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tercet::md::dlpoly {

/// Aw of a variable of that length: cut, or padded on the right.
void append_a(std::string& out, std::string_view text, int width);

/// Iw. The field grows if the number needs it.
void append_i(std::string& out, int64_t value, int width);

/// Fw.d
void append_f(std::string& out, double value, int width, int decimals);

/// 1P,Ew.d, such as -1.234560E+02.
void append_e(std::string& out, double value, int width, int decimals);

/// Gw.d with no scale factor, for `width` >= `digits` + 8 and `digits` from 2 to 17.
void append_g(std::string& out, double value, int width, int digits);

}  // namespace tercet::md::dlpoly
