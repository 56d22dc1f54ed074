// The words that the readers know, for the manual to be held to.
#pragma once

#include <string_view>
#include <vector>

namespace tercet::md::dlpoly {

enum class Treatment : uint8_t { supported, ignored, no_output, refused };

struct KnownWord {
  Treatment treatment;
  std::string_view keyword;
  std::string_view parent;  ///< the word that it follows, if any
};

struct Vocabulary {
  std::vector<KnownWord> words;

  template <class Table>
  Vocabulary& add(Treatment treatment, const Table& table, std::string_view parent = {}) {
    for (const auto& entry : table) words.push_back({treatment, entry.word, parent});
    return *this;
  }
};

// Each adds the words of one reader's own tables.
void add_old_control_words(Vocabulary& vocabulary);
void add_new_control_words(Vocabulary& vocabulary);
/// The ensembles, rules and files that both styles share.
void add_option_words(Vocabulary& vocabulary);
void add_field_words(Vocabulary& vocabulary);
void add_molecule_words(Vocabulary& vocabulary);

}  // namespace tercet::md::dlpoly
