// Plays one genome's games as a tree, a level at a time, so each distinct board is evaluated once.
#pragma once

#include "population/backend.hpp"
#include "population/cpu/score.hpp"

namespace neurowordle::cpu {

struct Match {
  const Half* genome;
  const PackedEmbedding* embedding;
  std::span<const int32_t> answers;
  Courses courses;
  int index;  // of the genome, in the courses
  int action_count;
  Mask mask;
  bool shaping;
  GameRecord* records;   // one for each answer, or null
  TurnFigures* by_turn;  // or null
};

class GameTree {
 public:
  GameTree(const Kernels& kernels, const Vocabulary& vocabulary)
      : vocabulary_(vocabulary), forward_(kernels), scores_(kernels) {}

  GenomeResult play(const Match& match);

 private:
  struct Level {
    std::vector<Node> nodes;
    std::vector<uint16_t> games;  // indices within the match
  };

  // A guess that did not win its game. Sorted, those that lead to one board come together.
  struct Miss {
    uint64_t order;  // the code of the turn, then the game
    Guess guess;
    Tiles tiles;

    uint64_t turn_code() const { return order >> 16; }
    uint16_t game() const { return uint16_t(order); }
  };

  void play_level(int depth);
  bool choose_and_play(int first, int rows);
  void open(const Guess& choice);
  void play_board(int node_index, int row, const Guess& choice);
  void count_choices(const Board& board, const Word& choice, int games);
  void branch(int node_index);
  void add_child(int node_index, std::span<const Miss> misses);
  double log_answers_left(const Word& opener) const;

  const Vocabulary& vocabulary_;
  Forward forward_;
  Scores scores_;
  Match match_{};
  std::vector<Course> courses_;  // of each game
  Level level_, next_;
  std::vector<Miss> misses_;  // on one board
  GenomeResult result_{};
  TurnFigures figures_{};
  double log_rank_ = 0, log_rank_of_turn_ = 0;
};

}  // namespace neurowordle::cpu
