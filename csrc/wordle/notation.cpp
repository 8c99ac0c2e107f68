#include "wordle/notation.hpp"

#include <vector>

#include "common/require.hpp"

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

std::string format_tiles(Tiles tiles) {
  std::string text;
  for (int position = 0; position < kWordLength; ++position) {
    text += kColourSymbols[int(tiles[position])];
  }
  return text;
}

std::string format_tiles_with_overflow(const Turn& turn) {
  std::string text;
  for (int position = 0; position < kWordLength; ++position) {
    text += turn.is_overflow(position) ? kOverflowSymbol : kMatchSymbols[int(turn.tiles[position])];
  }
  return text;
}

}  // namespace neurowordle
