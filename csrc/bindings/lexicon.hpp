// What the solvers' bindings share: words by their ids, costs, and the start of a search.
#pragma once

#include "bindings/any_word.hpp"
#include "solver/strategy.hpp"

namespace neurowordle::bindings {

inline py::tuple words_of(const solver::Lexicon& lexicon, std::span<const solver::Index> ids) {
  py::tuple words(ids.size());
  for (size_t at = 0; at < ids.size(); ++at) words[at] = py::cast(lexicon.word(ids[at]));
  return words;
}

// (answer, guesses) pairs.
inline py::list games_of(const solver::Lexicon& lexicon, const solver::Strategy& games) {
  py::list pairs;
  for (const solver::Game& game : games) {
    pairs.append(py::make_tuple(lexicon.word(game.answer), words_of(lexicon, game.guesses)));
  }
  return pairs;
}

// A whole number, or with weights a float in which an answer of mean weight counts 1.
inline py::object number_of(const solver::Lexicon& lexicon, solver::Cost cost) {
  if (!lexicon.is_weighted()) return py::int_(cost);
  return py::float_(double(cost) / lexicon.mean_weight());
}

inline int turns_left(const solver::Lexicon& lexicon, const AnyBoard& board) {
  require(std::ssize(board) < lexicon.turns(), "the board is full: no turn remains");
  return lexicon.turns() - int(board.size());
}

inline std::vector<int> columns_of(const solver::PatternTable& table,
                                   std::span<const AnyWord> guesses) {
  std::vector<int> columns;
  for (const AnyWord& guess : guesses) columns.push_back(table.column_of(guess));
  return columns;
}

}  // namespace neurowordle::bindings
