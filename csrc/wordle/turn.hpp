#pragma once

#include "wordle/tiles.hpp"

namespace neurowordle {

struct Turn {
  Word guess;
  Tiles tiles;

  // How many copies of a letter were green or yellow. The answer has at least as many.
  NW_INLINE int shown(Letter letter) const {
    int count = 0;
    for (int position = 0; position < kWordLength; ++position) {
      count += guess[position] == letter && tiles[position] != Tile::kGrey;
    }
    return count;
  }
};

}  // namespace neurowordle
