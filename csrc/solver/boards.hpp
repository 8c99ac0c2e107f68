// Several boards at once, as in Dordle and Quordle: each guess goes to every unsolved board.
//
// Every board needs its own winning guess, so a game is long by the guesses that solve no board.
// A board with one candidate is therefore solved at once. Otherwise a guess's score is the sum of
// its worth on each board, as docs/solver-methods.md gives it. For normal mode.
#pragma once

#include "solver/heuristic.hpp"

namespace neurowordle::solver {

// Every guess, best first. The boards must be unsolved, and have the same number of rows.
std::vector<RankedGuess> rank_on_boards(const Heuristic& heuristic, const Lexicon& lexicon,
                                        std::span<const std::vector<AnyTurn>> boards, int threads);

// The guesses of each game, until all its boards are solved or the turns run out. A game is given
// by its answers, one for each board, and all have the same number. `openers` are forced.
std::vector<std::vector<Index>> play_on_boards(const Heuristic& heuristic, const Lexicon& lexicon,
                                               std::span<const std::vector<AnyWord>> games,
                                               std::span<const AnyWord> openers, int threads,
                                               const Stop& stop);

}  // namespace neurowordle::solver
