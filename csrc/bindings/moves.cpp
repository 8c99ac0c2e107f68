#include "bindings/areas.hpp"
#include "bindings/conversions.hpp"
#include "moves/search.hpp"

namespace neurowordle::bindings {
namespace {

using namespace py::literals;
using moves::kLayerCount;
using MoveSearch = moves::Search;

template <typename T>
std::vector<T> copy_of(const Array<T>& array) {
  return {array.data(), array.data() + array.size()};
}

template <typename T>
Array<T> array_of(const std::vector<T>& values) {
  return Array<T>(values.size(), values.data());
}

std::unique_ptr<MoveSearch> create_search(std::vector<Word> answers, std::vector<Word> actions,
                                          std::vector<Word> other_words, const Array<Half>& tail,
                                          Mask mask, int boards, int mutants, bool cuda,
                                          int threads, std::string simd) {
  moves::Spec spec{Vocabulary(std::move(answers), std::move(actions)),
                   std::move(other_words),
                   copy_of(tail),
                   mask,
                   boards,
                   mutants};
  const py::gil_scoped_release released;
  return std::make_unique<MoveSearch>(std::move(spec), Device{cuda, threads, std::move(simd)});
}

void write_state(MoveSearch& search, const Array<float>& centre, const Array<float>& momentum) {
  search.write({copy_of(centre), copy_of(momentum)});
}

std::pair<Array<float>, Array<float>> read_state(MoveSearch& search) {
  const moves::State state = search.read();
  return {array_of(state.centre), array_of(state.momentum)};
}

Array<int32_t> advance(MoveSearch& search, const Array<int32_t>& games, uint64_t seed,
                       uint64_t generation, const Array<float>& sigmas, float sigma_exponent,
                       float leap_share, float leap_size, const Array<float>& split_weights,
                       float rank_weight, float crowded_rank_weight, float temperature,
                       float inertia, const Array<float>& sizes, const Array<float>& radii) {
  static_assert(sizeof(moves::Game) == (1 + kTurnSlots) * sizeof(int32_t));
  require(games.ndim() == 2 && games.shape(1) == 1 + kTurnSlots, "a game is its answer and ",
          kTurnSlots, " guesses");
  const moves::TrialSettings trial{seed,
                                   generation,
                                   to_vector<kLayerCount>(sigmas, "the sigmas"),
                                   sigma_exponent,
                                   leap_share,
                                   leap_size,
                                   to_vector<kMaxTurns>(split_weights, "the split weights"),
                                   rank_weight,
                                   crowded_rank_weight,
                                   temperature};
  const moves::StepSettings step{inertia, to_vector<kLayerCount>(sizes, "the sizes"),
                                 to_vector<kLayerCount>(radii, "the radii")};
  const std::span rows(reinterpret_cast<const moves::Game*>(games.data()), games.shape(0));
  std::vector<int32_t> chosen;
  {
    const py::gil_scoped_release released;
    chosen = search.advance(rows, trial, step);
  }
  return array_of(chosen);
}

Array<float> mutant_costs(MoveSearch& search) {
  Array<float> table({search.spec().boards, search.spec().mutants});
  std::ranges::transform(search.outcomes(), table.mutable_data(), &moves::Outcome::cost);
  return table;
}

}  // namespace

void init_moves(py::module_& module) {
  py::class_<MoveSearch>(module, "MoveSearch")
      .def(py::init(&create_search), "answers"_a, "actions"_a, "other_words"_a, "tail"_a, "mask"_a,
           "boards"_a, "mutants"_a, "cuda"_a, "threads"_a, "simd"_a)
      .def("write", write_state, "centre"_a, "momentum"_a)
      .def("read", read_state)
      .def("costs", mutant_costs)
      .def("advance", advance, "games"_a, "seed"_a, "generation"_a, "sigmas"_a, "sigma_exponent"_a,
           "leap_share"_a, "leap_size"_a, "split_weights"_a, "rank_weight"_a,
           "crowded_rank_weight"_a, "temperature"_a, "inertia"_a, "sizes"_a, "radii"_a);
  module.attr("MUTANT_GROUP") = moves::kMutantGroup;
  module.attr("MOST_MUTANTS") = moves::kMostMutants;
  module.attr("MOST_BOARDS") = moves::kMostBoards;
}

}  // namespace neurowordle::bindings
