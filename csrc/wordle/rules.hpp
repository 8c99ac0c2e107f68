// The one copy of the rules.
#pragma once

#include "wordle/turn.hpp"

namespace neurowordle {

// Greens first, then yellows from left to right while unmatched copies of the letter remain.
template <typename Letters>
NW_INLINE Tile tile_at(int position, const Letters& guess, const Letters& answer, int length) {
  int spare = 0;  // unmatched copies in the answer, less those claimed further left
  for (int other = 0; other < length; ++other) {
    const bool unmatched = guess[other] != answer[other];
    spare += unmatched & (answer[other] == guess[position]);
    spare -= unmatched & (other < position) & (guess[other] == guess[position]);
  }
  const Tile missed = spare > 0 ? Tile::kYellow : Tile::kGrey;
  return guess[position] == answer[position] ? Tile::kGreen : missed;
}

// Greens stay in place and shown letters are reused. Greys may return and a yellow may stay put.
template <typename Letters, typename Row>
NW_INLINE bool keeps_hard_mode(const Letters& word, const Row& turn, int length) {
  for (int position = 0; position < length; ++position) {
    const auto letter = turn.guess[position];
    if (turn.tiles[position] == Tile::kGreen && word[position] != letter) return false;
    if (count_letter(word, letter) < turn.shown(letter)) return false;
  }
  return true;
}

NW_INLINE Tiles feedback(const Word& guess, const Word& answer) {
  FixedArray<Tile, kWordLength> tiles;
  for (int position = 0; position < kWordLength; ++position) {
    tiles[position] = tile_at(position, guess, answer, kWordLength);
  }
  return Tiles::from(tiles);
}

// Whether the word could be the answer, given this turn.
NW_INLINE bool is_consistent(const Word& word, const Turn& turn) {
  return feedback(turn.guess, word) == turn.tiles;
}

NW_INLINE bool is_legal_in_hard_mode(const Word& word, const Turn& turn) {
  return keeps_hard_mode(word, turn, kWordLength);
}

}  // namespace neurowordle
