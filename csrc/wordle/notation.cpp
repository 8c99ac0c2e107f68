#include "wordle/notation.hpp"

#include <vector>

#include "common/require.hpp"
#include "wordle/any_word.hpp"

namespace neurowordle {
namespace {

constexpr std::string_view kColourSymbols = "gyb";
constexpr std::string_view kMatchSymbols = "Mo_";
constexpr char kOverflowSymbol = '.';

// std::tolower would follow the locale.
char lower_case(char symbol) {
  return symbol >= 'A' && symbol <= 'Z' ? symbol - 'A' + 'a' : symbol;
}

// The symbols of green, yellow and grey. A row keeps to one notation: in a mixed one, O could be
// orange or zero, and B black or blue.
constexpr std::string_view kNotations[][3] = {
    {"g", "y", "bx_.-"},
    {"m", "o", "_.-"},
    {"2", "1", "0"},
    {"🟩🟧", "🟨🟦", "⬛⬜"},
};
// Separators, and the invisible characters that phones and chat programs add.
constexpr std::string_view kPadding = " \t\r\n,;:=\u00a0\u200b\u202f\u3000\ufe0e\ufe0f\ufeff";

bool holds(std::string_view symbols, std::string_view symbol) {
  return symbols.find(symbol) != std::string_view::npos;
}

// The UTF-8 characters of the text, in lower case, without the padding.
std::vector<std::string> symbols_of(std::string_view text) {
  std::vector<std::string> symbols;
  for (const char byte : text) {
    const bool continues_a_character = (byte & 0xC0) == 0x80;
    if (!continues_a_character || symbols.empty()) symbols.emplace_back();
    symbols.back() += lower_case(byte);
  }
  std::erase_if(symbols, [](const std::string& symbol) { return holds(kPadding, symbol); });
  return symbols;
}

template <typename Colours>
std::string as_colours(const Colours& tiles, int length) {
  std::string text;
  for (int position = 0; position < length; ++position) {
    text += kColourSymbols[int(tiles[position])];
  }
  return text;
}

// A grey tile overflows if its letter is in the answer, which then has just the copies shown.
template <typename Row>
std::string as_matches(const Row& turn, int length) {
  std::string text;
  for (int position = 0; position < length; ++position) {
    const Tile tile = turn.tiles[position];
    const bool overflows = tile == Tile::kGrey && turn.shown(turn.guess[position]) > 0;
    text += overflows ? kOverflowSymbol : kMatchSymbols[int(tile)];
  }
  return text;
}

}  // namespace

Word parse_word(std::string_view text) {
  Word word{};
  bool valid = text.size() == kWordLength;
  for (int position = 0; valid && position < kWordLength; ++position) {
    word[position] = Letter(lower_case(text[position]) - 'a');
    valid = word[position] < kAlphabetSize;
  }
  require(valid, "'", text, "' is not a word of five letters, A to Z");
  return word;
}

std::string format_word(const Word& word) {
  std::string text;
  for (const Letter letter : word) text += char('a' + letter);
  return text;
}

std::string read_tiles(std::string_view text, size_t length) {
  const bool is_plain = text.find_first_not_of(kColourSymbols) == std::string_view::npos;
  if (is_plain && text.size() == length) return std::string(text);

  const std::vector<std::string> symbols = symbols_of(text);
  const std::string count = length == 5 ? "five" : std::to_string(length);
  require(symbols.size() == length, "'", text, "' is not ", count, " tiles, but ", symbols.size());
  for (const auto& notation : kNotations) {
    std::string tiles;
    for (const std::string& symbol : symbols) {
      for (int colour = 0; colour < 3; ++colour) {
        if (holds(notation[colour], symbol)) tiles += kColourSymbols[colour];
      }
    }
    if (tiles.size() == length) return tiles;
  }
  refuse("'", text, "' is not ", count,
         " tiles: write green, yellow and grey as g y b, as M o _, as 2 1 0 or as squares, and "
         "keep to one of these in a row");
}

Tiles parse_tiles(std::string_view text) {
  const std::string colours = read_tiles(text, kWordLength);
  FixedArray<Tile, kWordLength> tiles;
  for (int position = 0; position < kWordLength; ++position) {
    tiles[position] = Tile(kColourSymbols.find(colours[position]));
  }
  return Tiles::from(tiles);
}

AnyTurn parse_turn(const AnyWord& guess, std::string_view tiles) {
  const std::string colours = read_tiles(tiles, guess.length);
  AnyTurn turn{guess, {.length = guess.length}};
  for (int position = 0; position < guess.length; ++position) {
    turn.tiles.colours[position] = Tile(kColourSymbols.find(colours[position]));
  }
  return turn;
}

std::string format_tiles(Tiles tiles) { return as_colours(tiles, kWordLength); }
std::string format_tiles(const AnyTiles& tiles) { return as_colours(tiles, tiles.length); }

std::string format_tiles_with_overflow(const Turn& turn) { return as_matches(turn, kWordLength); }
std::string format_tiles_with_overflow(const AnyTurn& turn) {
  return as_matches(turn, turn.guess.length);
}

}  // namespace neurowordle
