#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include "core/io/words.hpp"
#include "md/dlpoly/spelling.hpp"
#include "md/dlpoly/vocabulary.hpp"

namespace tercet::md::dlpoly {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// Those between backticks, in lower case and without an ellipsis.
std::set<std::string> code_words(const std::string& cell) {
  std::set<std::string> words;
  const std::vector<std::string> spans = split(cell, '`');
  for (std::size_t k = 1; k < spans.size(); k += 2) {
    for (const std::string& word : split(spans[k], ' ')) {
      words.insert(lower_case(word.substr(0, word.find("…"))));
    }
  }
  return words;
}

/// The cells of each row that the table has for one file.
std::vector<std::vector<std::string>> rows_for(const std::string& file) {
  std::ifstream manual(TERCET_MD_MANUAL);
  std::vector<std::vector<std::string>> rows;
  std::string line;
  while (std::getline(manual, line) && !line.starts_with("| **" + file)) {
  }
  while (std::getline(manual, line) && line.starts_with('|') && !line.starts_with("| **")) {
    rows.push_back(split(line.substr(1), '|'));
  }
  return rows;
}

void expect_listed(const std::string& file, std::size_t column, void (*add_words)(Vocabulary&)) {
  constexpr std::array marks{" Supported ", " Ignored ", " No output ", " Refused "};
  const auto rows = rows_for(file);
  Vocabulary vocabulary;
  add_words(vocabulary);
  ASSERT_FALSE(vocabulary.words.empty());
  for (const KnownWord& known : vocabulary.words) {
    const std::string mark = marks.at(static_cast<std::size_t>(known.treatment));
    const auto lists_it = [&](const std::vector<std::string>& row) {
      const std::set<std::string> words = code_words(row.at(column));
      return row.at(1) == mark && words.contains(spelled_out(known.keyword)) &&
             (known.parent.empty() || words.contains(std::string(known.parent)));
    };
    EXPECT_TRUE(std::ranges::any_of(rows, lists_it))
        << known.parent << ' ' << spelled_out(known.keyword) << " is not listed as" << mark;
  }
}

TEST(Manual, ListsEveryWordOfControlWithItsTreatment) {
  expect_listed("CONTROL", 2, add_old_control_words);
  expect_listed("CONTROL", 2, add_option_words);
  expect_listed("CONTROL", 3, add_new_control_words);
}

TEST(Manual, ListsEveryBlockAndKeyOfField) {
  expect_listed("FIELD", 2, add_field_words);
  expect_listed("FIELD", 2, add_molecule_words);
}

}  // namespace
}  // namespace tercet::md::dlpoly
