#include "bindings/areas.hpp"
#include "bindings/lexicon.hpp"
#include "bindings/supervise.hpp"
#include "solver/boards.hpp"

namespace neurowordle::bindings {
namespace {

using namespace py::literals;
using namespace solver;

Measure parse_measure(std::string_view name) {
  if (name == "minimax") return Measure::kMinimax;
  if (name == "letters") return Measure::kLetters;
  if (name == "weighted") return Measure::kWeighted;
  if (name == "buckets") return Measure::kBuckets;
  if (name == "entropy") return Measure::kEntropy;
  refuse("'", name, "' is not a heuristic");
}

Heuristic make_heuristic(std::string_view name, bool prefer_candidates, int grey, int yellow,
                         int green) {
  return {parse_measure(name),
          prefer_candidates ? Ties::kCandidate : Ties::kListed,
          {grey, yellow, green}};
}

// The first `top` of what rank() gives, as (word, score, is_candidate).
py::list top_of(const Lexicon& lexicon, size_t top,
                const std::function<std::vector<RankedGuess>()>& rank) {
  std::vector<RankedGuess> ranking;
  {
    const py::gil_scoped_release released;
    ranking = rank();
  }
  py::list rows;
  for (const RankedGuess& guess : std::span(ranking).first(std::min(top, ranking.size()))) {
    rows.append(py::make_tuple(lexicon.word(guess.id), guess.score, guess.is_candidate));
  }
  return rows;
}

py::list rank(const Heuristic& heuristic, const Lexicon& lexicon, const AnyBoard& board, size_t top,
              int threads) {
  return top_of(lexicon, top, [&] {
    const PatternTable table = PatternTable::of_board(lexicon, board, threads);
    return heuristic.rank(Position::whole(table, 1), threads);
  });
}

AnyWord choose(const Heuristic& heuristic, const Lexicon& lexicon, const AnyBoard& board,
               int threads) {
  const py::gil_scoped_release released;
  const PatternTable table = PatternTable::of_board(lexicon, board, threads);
  return table.word(heuristic.choose(Position::whole(table, 1), threads));
}

py::list play(const Heuristic& heuristic, const Lexicon& lexicon, const AnyBoard& board,
              std::optional<AnyWord> opener, int threads) {
  const int turns = turns_left(lexicon, board);
  const auto work = [&](const Stop& stop) {
    const PatternTable table = PatternTable::of_board(lexicon, board, threads);
    const std::optional<int> column =
        opener ? std::optional(table.column_of(*opener)) : std::nullopt;
    return heuristic.play(Position::whole(table, turns), column, threads, stop);
  };
  return games_of(lexicon, supervise(work, std::nullopt, [] {}));
}

py::list rank_boards(const Heuristic& heuristic, const Lexicon& lexicon,
                     const std::vector<AnyBoard>& unsolved, size_t top, int threads) {
  return top_of(lexicon, top,
                [&] { return rank_on_boards(heuristic, lexicon, unsolved, threads); });
}

py::list play_boards(const Heuristic& heuristic, const Lexicon& lexicon,
                     const std::vector<std::vector<AnyWord>>& games,
                     const std::vector<AnyWord>& openers, int threads) {
  const auto work = [&](const Stop& stop) {
    return play_on_boards(heuristic, lexicon, games, openers, threads, stop);
  };
  py::list played;
  for (const std::vector<Index>& guesses : supervise(work, std::nullopt, [] {})) {
    played.append(words_of(lexicon, guesses));
  }
  return played;
}

}  // namespace

void init_heuristics(py::module_& module) {
  py::class_<Heuristic>(module, "Heuristic")
      .def(py::init(&make_heuristic), "name"_a, "prefer_candidates"_a, "grey"_a, "yellow"_a,
           "green"_a)
      .def("rank", rank, "lexicon"_a, "board"_a, "top"_a, "threads"_a)
      .def("choose", choose, "lexicon"_a, "board"_a, "threads"_a)
      .def("play", play, "lexicon"_a, "board"_a, "opener"_a, "threads"_a)
      .def("rank_boards", rank_boards, "lexicon"_a, "unsolved"_a, "top"_a, "threads"_a)
      .def("play_boards", play_boards, "lexicon"_a, "games"_a, "openers"_a, "threads"_a);
}

}  // namespace neurowordle::bindings
