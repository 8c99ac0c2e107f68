#include "bindings/areas.hpp"
#include "bindings/lexicon.hpp"
#include "bindings/supervise.hpp"
#include "common/parallel.hpp"
#include "solver/estimate.hpp"
#include "solver/fewest_losses.hpp"

namespace neurowordle::bindings {
namespace {

using namespace py::literals;
using namespace solver;

// A guess, its lost games and its total.
py::tuple row_of(const Lexicon& lexicon, const AnyWord& guess, Outcome outcome) {
  return py::make_tuple(guess, number_of(lexicon, outcome.lost), number_of(lexicon, outcome.total));
}

py::list estimates(const Lexicon& lexicon, const AnyBoard& board,
                   const std::vector<AnyWord>& guesses, int threads) {
  const int turns = turns_left(lexicon, board);
  const auto work = [&](const Stop& stop) {
    const PatternTable table = PatternTable::of_board(lexicon, board, threads);
    return estimate(Position::whole(table, turns), columns_of(table, guesses), threads, stop);
  };
  py::list rows;
  for (const Outcome outcome : supervise(work, std::nullopt, [] {})) {
    rows.append(row_of(lexicon, guesses[rows.size()], outcome));
  }
  return rows;
}

// Those of the guesses that are finished in time. With none given, the best of all.
py::list fewest_losses(const Lexicon& lexicon, const AnyBoard& board,
                       const std::vector<AnyWord>& guesses, double seconds, int threads) {
  const int turns = turns_left(lexicon, board);
  require(turns >= 2, "the board has too few turns left");
  std::vector<std::optional<FewestLosses::Choice>> found(std::max<size_t>(guesses.size(), 1));
  const auto work = [&](const Stop& stop) {
    const PatternTable table = PatternTable::of_board(lexicon, board, threads);
    const Position position = Position::whole(table, turns);
    FewestLosses search(lexicon, stop);
    parallel_for(int(found.size()), threads, [&](int index, int) {
      try {
        if (guesses.empty()) {
          found[index] = search.best_guess(position);
        } else {
          const int column = table.column_of(guesses[index]);
          found[index] = {table.id(column), search.of_guess(position, column)};
        }
      } catch (const Stopped&) {
      }
    });
  };
  supervise(work, seconds, [] {});
  py::list rows;
  for (const auto& choice : found) {
    if (choice) rows.append(row_of(lexicon, lexicon.word(choice->id), choice->outcome));
  }
  return rows;
}

}  // namespace

void init_outcomes(py::module_& module) {
  module.def("estimate", estimates, "lexicon"_a, "board"_a, "guesses"_a, "threads"_a);
  module.def("fewest_losses", fewest_losses, "lexicon"_a, "board"_a, "guesses"_a, "seconds"_a,
             "threads"_a);
}

}  // namespace neurowordle::bindings
