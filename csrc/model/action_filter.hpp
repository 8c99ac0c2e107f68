// The masks as the tuned paths apply them: 128 actions at a time, by intersecting bit sets.
#pragma once

#include <span>
#include <vector>

#include "model/policy_model.hpp"

namespace neurowordle {

constexpr int kActionBlock = 128;

// One bit for each action of a block.
struct alignas(16) ActionBits {
  static constexpr int kWords = kActionBlock / 32;
  uint32_t words[kWords];
};

// Every clue is a statement about one letter: "it is at this position", "the word has more than so
// many of it", or the negation of either. These functions number the statements.
namespace statement {
constexpr int kPositive = 2 * kWordLength * kAlphabetSize;
constexpr int kCount = 2 * kPositive;

NW_INLINE int is_at(Letter letter, int position) { return position * kAlphabetSize + letter; }
NW_INLINE int exceeds(Letter letter, int count) { return is_at(letter, kWordLength + count); }
NW_INLINE int negated(int positive) { return kPositive + positive; }
}  // namespace statement

// The actions that each statement is true of: [blocks, statement::kCount].
std::vector<ActionBits> tabulate_statements(std::span<const Word> actions);

// A board that awaits a guess, with the action index of each guess already on it.
struct Position {
  Board board;
  FixedArray<int16_t, kTurnSlots> played{{kNoAction, kNoAction, kNoAction, kNoAction, kNoAction}};

  NW_INLINE void add(const Turn& turn, int action) {
    played[board.turn_count] = int16_t(action);
    board.add(turn);
  }
};

// The statements that a mask demands of the next guess.
class Clues {
 public:
  NW_INLINE Clues(const Board& board, Mask mask) {
    if (mask == Mask::kRepeat) return;
    for (int index = 0; index < board.turn_count; ++index) add_turn(board.turns[index], mask);
  }

  NW_INLINE const uint16_t* begin() const { return statements_.begin(); }
  NW_INLINE const uint16_t* end() const { return statements_.begin() + count_; }

 private:
  NW_INLINE void add_turn(const Turn& turn, Mask mask) {
    using namespace statement;
    for (int position = 0; position < kWordLength; ++position) {
      const Letter letter = turn.guess[position];
      const Tile tile = turn.tiles[position];
      const int shown = turn.shown(letter);
      if (tile == Tile::kGreen) add(is_at(letter, position));
      if (tile != Tile::kGrey) add(exceeds(letter, shown - 1));
      if (mask != Mask::kConsistent) continue;
      if (tile != Tile::kGreen) add(negated(is_at(letter, position)));
      if (tile == Tile::kGrey) add(negated(exceeds(letter, shown)));
    }
  }

  NW_INLINE void add(int statement) { statements_[count_++] = uint16_t(statement); }

  FixedArray<uint16_t, 2 * kWordLength * kTurnSlots> statements_;
  int count_ = 0;
};

struct ActionFilter {
  const ActionBits* statements;  // from tabulate_statements
  int action_count;

  bool operator==(const ActionFilter&) const = default;

  NW_INLINE int block_count() const { return ceil_div(action_count, kActionBlock); }

  // The actions of a block that fit the clues.
  NW_INLINE ActionBits fitting(int block, const Clues& clues) const {
    const int first = block * kActionBlock;
    ActionBits bits{{~0u, ~0u, ~0u, ~0u}};
    for (int word = 0; first + kActionBlock > action_count && word < ActionBits::kWords; ++word) {
      const int left = action_count - first - 32 * word;
      if (left < 32) bits.words[word] = left > 0 ? (1u << left) - 1 : 0;
    }
    for (const int clue : clues) {
      const ActionBits set = statements[block * statement::kCount + clue];
      for (int word = 0; word < ActionBits::kWords; ++word) bits.words[word] &= set.words[word];
    }
    return bits;
  }
};

}  // namespace neurowordle
