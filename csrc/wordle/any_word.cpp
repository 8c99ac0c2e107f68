#include "wordle/any_word.hpp"

#include <algorithm>

#include "common/require.hpp"
#include "wordle/rules.hpp"

namespace neurowordle {
namespace {

const char* in_words(int length) {
  constexpr const char* kNumbers[] = {"three", "four", "five", "six",    "seven",
                                      "eight", "nine", "ten",  "eleven", "twelve"};
  return kNumbers[length - kShortestWord];
}

bool is_surrogate(char32_t code) { return code >= 0xd800 && code < 0xe000; }

std::string to_utf8(std::u32string_view text) {
  std::string bytes;
  for (char32_t code : text) {
    if (is_surrogate(code) || code == 0) code = U'\ufffd';
    const int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    bytes += char(extra == 0 ? code : 0xff80 >> extra | code >> 6 * extra);
    for (int later = extra - 1; later >= 0; --later) bytes += char(0x80 | (code >> 6 * later & 63));
  }
  return bytes;
}

}  // namespace

AnyTiles AnyTiles::of(Pattern pattern, int length) {
  AnyTiles tiles{.length = length};
  for (int position = 0; position < length; ++position, pattern /= kTileColours) {
    tiles.colours[position] = Tile(pattern % kTileColours);
  }
  return tiles;
}

Pattern AnyTiles::pattern() const {
  Pattern pattern = 0;
  for (int position = length - 1; position >= 0; --position) {
    pattern = pattern * kTileColours + Pattern(colours[position]);
  }
  return pattern;
}

int AnyTurn::shown(char32_t letter) const {
  int count = 0;
  for (int position = 0; position < guess.length; ++position) {
    count += guess[position] == letter && tiles[position] != Tile::kGrey;
  }
  return count;
}

int count_letter(const AnyWord& word, char32_t letter) {
  return int(std::ranges::count(word.letters, letter));
}

int pattern_count(int length) { return length == 0 ? 1 : kTileColours * pattern_count(length - 1); }

void require_length(const AnyWord& word, int length) {
  if (word.length == length) return;
  refuse("'", format_word(word), "' is not a word of ", in_words(length), " letters");
}

AnyTiles feedback(const AnyWord& guess, const AnyWord& answer) {
  require_length(guess, answer.length);
  AnyTiles tiles{.length = guess.length};
  for (int position = 0; position < guess.length; ++position) {
    tiles.colours[position] = tile_at(position, guess, answer, guess.length);
  }
  return tiles;
}

bool is_consistent(const AnyWord& word, const AnyTurn& turn) {
  require_length(turn.guess, word.length);
  for (int position = 0; position < word.length; ++position) {
    if (tile_at(position, turn.guess, word, word.length) != turn.tiles[position]) return false;
  }
  return true;
}

bool is_legal_in_hard_mode(const AnyWord& word, const AnyTurn& turn) {
  require_length(word, turn.guess.length);
  return keeps_hard_mode(word, turn, word.length);
}

AnyWord parse_any_word(std::u32string_view text) {
  AnyWord word{.length = int(std::min<size_t>(text.size(), kLongestWord + 1))};
  bool valid = word.length >= kShortestWord && word.length <= kLongestWord;
  for (int position = 0; valid && position < word.length; ++position) {
    const char32_t typed = text[position];
    const char32_t letter = typed >= 'A' && typed <= 'Z' ? typed - 'A' + 'a' : typed;
    valid = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
            (letter >= 0x80 && !is_surrogate(letter));
    word.letters[position] = letter;
  }
  if (valid) return word;
  refuse("'", to_utf8(text), "' is not a word of ", kShortestWord, " to ", kLongestWord,
         " letters or digits");
}

std::string format_word(const AnyWord& word) {
  return to_utf8({word.letters.data(), size_t(word.length)});
}

}  // namespace neurowordle
