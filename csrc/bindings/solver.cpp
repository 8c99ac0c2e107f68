#include "bindings/areas.hpp"
#include "bindings/lexicon.hpp"
#include "bindings/supervise.hpp"
#include "solver/absurdle.hpp"
#include "solver/opener_totals.hpp"
#include "solver/optimal.hpp"

namespace neurowordle::bindings {
namespace {

using namespace py::literals;
using namespace solver;

Lexicon make_lexicon(std::vector<AnyWord> answers, std::vector<AnyWord> guesses, Mask mask,
                     int turns, std::vector<double> weights, const std::string& simd) {
  const Mode mode = mask == Mask::kRepeat ? Mode::kNormal
                    : mask == Mask::kHard ? Mode::kHard
                                          : Mode::kConsistent;
  return {{std::move(answers), std::move(guesses), mode, turns, std::move(weights)}, simd};
}

py::object total_of(const Lexicon& lexicon, Cost cost) {
  return cost < kUnwinnable ? number_of(lexicon, cost) : py::none();
}

// (word, total, exact) for each opener whose search has ended.
py::list results_of(const Lexicon& lexicon, std::span<const OpenerResult> openers) {
  py::list results;
  for (const auto& [id, cost] : openers) {
    if (!cost) continue;
    results.append(py::make_tuple(lexicon.word(id), total_of(lexicon, cost->value), cost->exact));
  }
  return results;
}

py::tuple optimal(const Lexicon& lexicon, AnyBoard board, std::vector<AnyWord> openers,
                  int most_promising, bool prove_each, std::optional<double> seconds,
                  size_t cache_bytes, int threads, const py::function& on_progress) {
  OptimalSearch search(lexicon, {std::move(board), std::move(openers), most_promising, prove_each,
                                 seconds.has_value(), cache_bytes, threads});
  const auto report = [&] {
    const auto [done, count, best, total] = search.progress();
    on_progress(done, count, best ? py::cast(lexicon.word(*best)) : py::none(),
                total_of(lexicon, best ? total : kUnwinnable));
  };
  const OptimalResult result =
      supervise([&](const Stop& stop) { return search.run(stop); }, seconds, report);
  report();
  return py::make_tuple(games_of(lexicon, result.games), results_of(lexicon, result.openers),
                        result.finished, result.finished && result.covers_every_guess,
                        total_of(lexicon, result.lower_bound));
}

// on_results is called ten times a second and at the end, with what has ended since the last call.
void find_totals(OpenerTotals& totals, const std::vector<AnyWord>& openers,
                 std::optional<double> seconds, const py::function& on_results) {
  const auto report = [&] { on_results(results_of(totals.lexicon(), totals.take_results())); };
  supervise([&](const Stop& stop) { totals.find(openers, stop); }, seconds, report);
  report();
}

py::object total_of_opener(OpenerTotals& totals, const AnyWord& opener) {
  const auto work = [&](const Stop& stop) { return totals.cost_of(opener, 1, stop); };
  return total_of(totals.lexicon(), supervise(work, std::nullopt, [] {}));
}

py::tuple promising_openers(const Lexicon& lexicon, int threads) {
  std::vector<Index> ids;
  {
    const py::gil_scoped_release released;
    const PatternTable table = PatternTable::of_board(lexicon, {}, threads);
    for (const int column : by_promise(solver::Position::whole(table, lexicon.turns()), threads)) {
      ids.push_back(table.id(column));
    }
  }
  return words_of(lexicon, ids);
}

py::tuple shortest_win(const Lexicon& lexicon, const AnyBoard& board, std::optional<double> seconds,
                       int threads) {
  const auto work = [&](const Stop& stop) {
    return shortest_absurdle_win(PatternTable::of_board(lexicon, board, threads), stop);
  };
  const AbsurdleWin win = supervise(work, seconds, [] {});
  return py::make_tuple(words_of(lexicon, win.guesses), win.proven);
}

Array<uint8_t> pattern_table(const std::vector<Word>& guesses, const std::vector<Word>& answers,
                             int threads, const std::string& simd) {
  Array<uint8_t> patterns({guesses.size(), answers.size()});
  uint8_t* const values = patterns.mutable_data();
  {
    const py::gil_scoped_release released;
    fill_patterns(kernels_for(simd), guesses, answers, threads, values);
  }
  return patterns;
}

}  // namespace

void init_solver(py::module_& module) {
  module.attr("MOST_LETTERS") = kMostLetters;
  module.attr("MOST_TURNS") = kMostTurns;

  py::class_<Lexicon>(module, "Lexicon")
      .def(py::init(&make_lexicon), "answers"_a, "guesses"_a, "mask"_a, "turns"_a, "weights"_a,
           "simd"_a);
  py::class_<OpenerTotals>(module, "OpenerTotals")
      .def(py::init<const Lexicon&, size_t, int>(), "lexicon"_a, "cache_bytes"_a, "threads"_a,
           py::keep_alive<1, 2>())
      .def("find", find_totals, "openers"_a, "seconds"_a, "on_results"_a)
      .def("total_of", total_of_opener, "opener"_a);

  module.def("optimal", optimal, "lexicon"_a, "board"_a, "openers"_a, "most_promising"_a,
             "prove_each"_a, "seconds"_a, "cache_bytes"_a, "threads"_a, "on_progress"_a);
  module.def("promising_openers", promising_openers, "lexicon"_a, "threads"_a);
  module.def("shortest_absurdle_win", shortest_win, "lexicon"_a, "board"_a, "seconds"_a,
             "threads"_a);
  module.def(
      "adversary_reply",
      [](const AnyWord& guess, const std::vector<AnyWord>& remaining) {
        return format_tiles(adversary_reply(guess, remaining));
      },
      "guess"_a, "remaining"_a);
  module.def("pattern_table", pattern_table, "guesses"_a, "answers"_a, "threads"_a, "simd"_a);
}

}  // namespace neurowordle::bindings
