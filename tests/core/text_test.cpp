#include "core/io/text.hpp"

#include <gtest/gtest.h>

#include <array>

#include "core/errors.hpp"

namespace tercet {
namespace {

constexpr std::array lengths{Unit{"mm", 1}, Unit{"cm", 10}};

TEST(Text, ReadsQuantitiesAsPeopleWriteThem) {
  for (const char* text : {"-220", "-22cm", " -22 cm ", "-2.2e1cm", "-22*cm", "-220.mm"}) {
    EXPECT_DOUBLE_EQ(parse_quantity(text, lengths), -220) << text;
  }
  EXPECT_EQ(parse_quantity("+.5", lengths), 0.5);
}

TEST(Text, RefusesWhatIsNotAQuantity) {
  for (const char* text :
       {"", "cm", "1,5", "3 in", "nan", "inf", "1e999", "1e308cm", "+-1", "0x10"}) {
    EXPECT_THROW(parse_quantity(text, lengths), InputError) << text;
  }
}

TEST(Text, CountsAreWholeAndInRange) {
  EXPECT_EQ(parse_count("2.5e6", 1, 1U << 30U), 2'500'000U);
  EXPECT_EQ(parse_count("18446744073709551615", 0, ~0ULL), ~0ULL);
  for (const char* text : {"0", "-1", "1.5", "101", "1e30", "ten", "1,000", ""}) {
    EXPECT_THROW(parse_count(text, 1, 100), InputError) << text;
  }
}

TEST(Text, PrintableTextCannotDriveATerminal) {
  EXPECT_EQ(printable(" a\n\t b\x1b[2J é\n"), "a b [2J é");
}

}  // namespace
}  // namespace tercet
