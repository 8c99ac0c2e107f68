// Random boards for an arena, and random values for its critic.
#pragma once

#include <random>

#include "training/arena.hpp"

namespace neurowordle::test {

struct ArenaBoards {
  std::vector<Board> plain;
  std::vector<int32_t> guesses;
  std::vector<uint8_t> patterns;
  std::vector<float> values;

  ArenaBoards(const std::vector<Word>& answers, const std::vector<Word>& words, int count) {
    std::mt19937 random(count);
    for (int index = 0; index < count; ++index) {
      Board& board = plain.emplace_back();
      const Word& answer = answers[random() % answers.size()];
      for (int slot = 0; slot < kTurnSlots; ++slot) {
        const int word = int(random() % words.size());
        const Tiles tiles = feedback(words[word], answer);
        const bool is_played =
            slot == board.turn_count && slot < index % kMaxTurns && !tiles.all_green();
        if (is_played) board.add({words[word], tiles});
        guesses.push_back(is_played ? word : -1);
        patterns.push_back(tiles.pattern);
      }
    }
    values.resize(kMaxTurns * answers.size());
    for (float& value : values) value = std::uniform_real_distribution<float>(1, 9)(random);
  }

  training::Boards numbered() const { return {guesses, patterns}; }
};

}  // namespace neurowordle::test
