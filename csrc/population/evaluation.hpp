// What an evaluation asks for, and what it gives back.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "population/course.hpp"

namespace neurowordle {

// Stands for a forced guess that is not among the actions.
constexpr int kOutsideAction = -2;

struct Evaluation {
  std::span<const int32_t> genomes;              // slots, in any order
  std::span<const int32_t> answers;              // indices of answers: [games], or [genomes, games]
  int games = 0;                                 // how many each genome plays
  std::span<const std::optional<Word>> openers;  // none, [opener_width] or [genomes, opener_width]
  int action_count = 0;                          // the first so many actions may be played
  Mask mask = Mask::kRepeat;
  bool shaping = false;

  // An opener is forced on the games that start from the empty board, whatever the mask.
  int opener_width = 1;

  // The guesses on each game's start board: [games, start_width] or [genomes, games, start_width].
  // Each is an index into the actions followed by `other_words`, or kNoAction after the last row.
  std::span<const int32_t> starts;
  int start_width = 0;
  std::span<const Word> other_words;

  int depth = kMaxTurns;      // a game stops when it has so many rows,
  int own_turns = kMaxTurns;  // or when the network has chosen so many

  bool by_turn = false;  // whether TurnFigures are wanted

  // If there are any, `answers` is one list, and each genome plays a stretch of it from here on.
  std::span<const int32_t> first_answers;

  // A GPU calls this while it works, once the host has nothing else to do. It must not use the
  // population.
  std::function<void()> meanwhile;

  bool shares_answers() const { return answers.size() == size_t(games); }

  std::span<const int32_t> answers_of(size_t genome) const {
    if (!first_answers.empty()) return answers.subspan(first_answers[genome], games);
    return answers.subspan(shares_answers() ? 0 : genome * games, games);
  }

  // How many games apart consecutive genomes' start boards lie.
  int start_stride() const { return starts.size() == size_t(games) * start_width ? 0 : games; }

  // Whole games from the empty board, with at most one forced guess and no figures by turn.
  bool is_plain() const {
    return opener_width == 1 && start_width == 0 && depth == kMaxTurns && own_turns == kMaxTurns &&
           !by_turn;
  }
};

struct GenomeResult {
  int32_t histogram[kLostGame];  // games won in 1 to 6 guesses, then games lost or stopped
  int32_t wins;                  // these two follow from the histogram
  int32_t total_guesses;
  // Distinct boards that called for each guess, even if it was forced or their games stopped there.
  int32_t boards_by_turn[kMaxTurns];
  int32_t boards;              // their sum
  int32_t stopped[kMaxTurns];  // unwon games that a limit stopped after each guess
  int32_t opener;              // the guess on the empty board, as an action

  // The two shaping terms, summed over the games; zero unless shaping was asked for.
  // log(answers of the whole list that the first guess leaves), for games with no start board.
  float log_answers_left;
  // log(1 + allowed actions scored above the answer), for each of the network's own misses in turns
  // 2 to 6. Every allowed action is above an answer that can't be played.
  float log_rank;

  // False if a weight or an activation was not finite. Such a genome loses every game.
  bool finite;
  uint8_t padding[3];  // named, so that no byte that is copied from the GPU is left unset
};

// One genome's figures for each turn. They count only the guesses that the network chose.
struct TurnFigures {
  int32_t games[kMaxTurns];
  int32_t wins[kMaxTurns];
  int32_t boards[kMaxTurns];        // distinct ones, before the guess
  int32_t boards_after[kMaxTurns];  // distinct ones, of the games that it did not win
  int32_t inconsistent[kMaxTurns];  // games whose guess did not fit the clues on the board
  float log_rank[kMaxTurns];        // the parts of GenomeResult::log_rank
};

struct GameRecord {
  int16_t actions[kMaxTurns] = {kNoAction, kNoAction, kNoAction, kNoAction, kNoAction, kNoAction};
  uint8_t patterns[kMaxTurns] = {};
  uint8_t guesses = kLostGame;
  uint8_t padding = 0;
};

// Where an evaluation's results go.
struct Outputs {
  std::span<GenomeResult> results;  // [genomes]
  std::span<GameRecord> games;      // [genomes, games], or empty
  std::span<TurnFigures> by_turn;   // [genomes] if they are wanted, or else empty
};

}  // namespace neurowordle
