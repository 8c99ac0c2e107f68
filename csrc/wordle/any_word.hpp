// Words of any length and alphabet, for the solvers. The network's are in word.hpp. Both kinds play
// by the rules in rules.hpp.
#pragma once

#include <array>
#include <compare>
#include <string>
#include <string_view>

#include "wordle/turn.hpp"

namespace neurowordle {

constexpr int kShortestWord = 3;
constexpr int kLongestWord = 12;

// A letter is one Unicode code point.
struct AnyWord {
  std::array<char32_t, kLongestWord> letters{};  // zero after the last
  int length = 0;

  char32_t operator[](int position) const { return letters[position]; }
  auto operator<=>(const AnyWord&) const = default;
};

// The tiles as the digits of a base-3 number, with the leftmost tile the lowest, as in Tiles.
using Pattern = uint32_t;
constexpr Pattern kAllGreen = 0;

struct AnyTiles {
  std::array<Tile, kLongestWord> colours{};
  int length = 0;

  static AnyTiles of(Pattern pattern, int length);
  Pattern pattern() const;
  Tile operator[](int position) const { return colours[position]; }
  bool operator==(const AnyTiles&) const = default;
};

struct AnyTurn {
  AnyWord guess;
  AnyTiles tiles;

  // How many copies of a letter were green or yellow.
  int shown(char32_t letter) const;
};

int count_letter(const AnyWord& word, char32_t letter);
// The number of patterns that words of this length can make: 3 to the power of the length.
int pattern_count(int length);
void require_length(const AnyWord& word, int length);

// These raise InputError if the words differ in length.
AnyTiles feedback(const AnyWord& guess, const AnyWord& answer);
bool is_consistent(const AnyWord& word, const AnyTurn& turn);
bool is_legal_in_hard_mode(const AnyWord& word, const AnyTurn& turn);

// Only A to Z are put in lower case. The caller folds the case and the accents of other letters.
AnyWord parse_any_word(std::u32string_view text);
std::string format_word(const AnyWord& word);  // as UTF-8

// The same notations as for five tiles, and defined beside them, in notation.cpp.
AnyTurn parse_turn(const AnyWord& guess, std::string_view tiles);
std::string format_tiles(const AnyTiles& tiles);
std::string format_tiles_with_overflow(const AnyTurn& turn);

}  // namespace neurowordle
