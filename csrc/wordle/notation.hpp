// Words and tiles as text. Bad text raises InputError.
#pragma once

#include <string>
#include <string_view>

#include "wordle/turn.hpp"

namespace neurowordle {

// Five letters, in either case.
Word parse_word(std::string_view text);
std::string format_word(const Word& word);

// The one reader of tiles. It gives `length` of them as `g y b` (green, yellow, grey), from that,
// from `M o _ .` (green, yellow, absent, overflow), from `2 1 0` or from pasted squares.
std::string read_tiles(std::string_view text, size_t length);
Tiles parse_tiles(std::string_view text);
std::string format_tiles(Tiles tiles);
std::string format_tiles_with_overflow(const Turn& turn);

}  // namespace neurowordle
