#include "core/io/text_reader.hpp"

#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "core/io/encoding.hpp"
#include "core/io/numbers.hpp"
#include "core/io/room.hpp"
#include "core/io/text.hpp"
#include "core/io/words.hpp"
#include "refusal.hpp"
#include "scratch.hpp"

namespace tercet {
namespace {

using Lines = std::vector<std::string>;
using std::string_literals::operator""s;

Lines lines_of(const std::string& text, TextRules rules = {}) {
  const Scratch folder;
  TextReader reader(folder.write("text", text), rules);
  Lines lines;
  while (const auto line = reader.next()) lines.emplace_back(*line);
  EXPECT_EQ(reader.line_number(), lines.size());
  return lines;
}

TEST(TextReader, LinesEndInAnyWay) {
  EXPECT_EQ(lines_of("a\nb \r\n\r c\rd"), (Lines{"a", "b", "", " c", "d"}));
  EXPECT_EQ(lines_of("\xef\xbb\xbfx\n\xef\xbb\xbfy\n"), (Lines{"x", "y"}));
  EXPECT_EQ(lines_of(""), Lines{});
  EXPECT_EQ(lines_of("a\r 1\r\nb", {.allows_returns = true}), (Lines{"a\r 1", "b"}));
  EXPECT_EQ(lines_of("a\rb\n", {.allows_returns = true}), (Lines{"a", "b"}));
}

TEST(TextReader, PiecesLeaveNoSeams) {
  // Lines of an odd length put each of their parts at the end of some piece.
  constexpr std::size_t count = 400'000;
  std::string narrow;
  std::string wide = "\xff\xfe";
  for (std::size_t k = 0; k < count; ++k) {
    narrow += "x\r\n";
    wide += "\x3d\xd8\x00\xde\n\0"s;
  }
  EXPECT_TRUE(lines_of(narrow) == Lines(count, "x"));
  EXPECT_TRUE(lines_of(wide) == Lines(count, "\U0001f600"));
}

TEST(TextReader, RefusesWhatIsNotText) {
  EXPECT_TRUE(refused([] { lines_of("a\nb\0\n"s); }, "text:2: found zero bytes"));
  EXPECT_EQ(lines_of("a\0b\nc\n\0\0"s, {.allows_zeros = true}), (Lines{"a\0b"s, "c", ""}));
  EXPECT_TRUE(refused([] { lines_of("a\0\n\0b\0"s, {.allows_zeros = true}); }, "compressed"));
  const std::string long_line(5'000'000, 'x');
  EXPECT_TRUE(refused([&] { lines_of("\n" + long_line); }, "text:2: found a line of more than 4"));
  EXPECT_TRUE(lines_of(long_line, {.most_megabytes = 5}) == Lines{long_line});
  EXPECT_TRUE(refused([&] { lines_of(long_line, {.most_megabytes = 4}); }, "at most 4 MB"));
}

TEST(Encoding, OtherBytesAreLatin1) {
  EXPECT_EQ(as_utf8("é € \U0001f600"), "é € \U0001f600");
  EXPECT_EQ(as_utf8("\xe9t\xe9 \x93x\x94"), "été “x”");
  EXPECT_EQ(as_utf8("\xc0\xaf \xed\xa0\xa1 \xf5\xa1\xa1\xa1 \xc3"), "À¯ í\u00a0¡ õ¡¡¡ Ã");
  EXPECT_EQ(excerpt(std::string(69, 'x') + "é"), '\'' + std::string(69, 'x') + "...'");
}

TEST(Numbers, AnExponentWithNoLetterDependsOnTheFormat) {
  const auto first_of = [](std::string_view text, BareExponent bare) {
    return take_real(text, bare);
  };
  EXPECT_EQ(first_of("1.5-1", BareExponent::any), 0.15);
  EXPECT_EQ(first_of("1.5-1", BareExponent::three_digits), 1.5);
  EXPECT_EQ(first_of("1.5-100.5", BareExponent::any), 1.5);
  EXPECT_EQ(first_of("2-100", BareExponent::three_digits), 2e-100);
  EXPECT_EQ(first_of("2-100", BareExponent::three_digits_after_point), 2);
}

TEST(Numbers, QuantitiesTakeFortranExponentsAndUnitsInAnyClearCase) {
  constexpr std::array units{Unit{"eV", 1}, Unit{"keV", 1e3}, Unit{"MeV", 1e6}};
  for (const char* text : {"2.0D+06", "2.0+006eV", "2d3 KEV", "2MEV", "2\u00a0MeV"})
    EXPECT_EQ(parse_quantity(text, units), 2e6) << text;
  EXPECT_TRUE(refused([&] { parse_quantity("2 meV", units); }, "unknown unit 'meV'"));
  EXPECT_EQ(parse_count("1.0d3", 1, 1000), 1000U);
}

TEST(Room, IsLackingOnlyBeyondTheMachinesMemory) {
  EXPECT_FALSE(lack_of_room(1e8));
  EXPECT_TRUE(lack_of_room(2e15).value().starts_with("which need about 2000000 GB of memory"));
}

}  // namespace
}  // namespace tercet
