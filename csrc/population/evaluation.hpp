// What an evaluation asks for, and what it gives back.
#pragma once

#include <optional>
#include <span>

#include "model/policy_model.hpp"

namespace neurowordle {

// Stands for a forced opener that is not among the actions.
constexpr int kOutsideAction = -2;

struct Evaluation {
  std::span<const int32_t> genomes;              // slots, in any order
  std::span<const int32_t> answers;              // indices of answers: [games], or [genomes, games]
  int games = 0;                                 // how many each genome plays
  std::span<const std::optional<Word>> openers;  // none, one for all, or one for each genome
  int action_count = 0;                          // the first so many actions may be played
  Mask mask = Mask::kRepeat;
  bool shaping = false;

  // How far apart consecutive genomes' answers lie.
  int answer_stride() const { return answers.size() == size_t(games) ? 0 : games; }
};

struct GenomeResult {
  int32_t histogram[kLostGame];  // games won in 1 to 6 guesses, then games lost
  int32_t wins;                  // these two follow from the histogram
  int32_t total_guesses;
  int32_t boards_by_turn[kMaxTurns];  // distinct boards that called for each guess
  int32_t boards;                     // their sum
  int32_t opener;                     // the first guess, as an action

  // The two shaping terms, summed over the games; zero unless shaping was asked for.
  // log(answers of the whole list that the opener leaves).
  float log_answers_left;
  // log(1 + allowed actions scored above the answer), for each of turns 2 to 6 that misses. Every
  // allowed action is above an answer that can't be played.
  float log_rank;

  // False if a weight or an activation was not finite. Such a genome loses every game.
  bool finite;
};

struct GameRecord {
  int16_t actions[kMaxTurns] = {kNoAction, kNoAction, kNoAction, kNoAction, kNoAction, kNoAction};
  uint8_t patterns[kMaxTurns] = {};
  uint8_t guesses = kLostGame;
};

}  // namespace neurowordle
