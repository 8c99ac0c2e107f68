#include "population/population.hpp"

#include "bindings/areas.hpp"
#include "bindings/conversions.hpp"
#include "common/simd.hpp"
#include "population/cpu/backend.hpp"
#include "population/cuda/backend.hpp"

namespace neurowordle::bindings {
namespace {

using namespace py::literals;
using Integers = Array<int64_t>;

// A copy, which no other thread can change once it has been checked.
template <typename Index = int32_t>
std::vector<Index> to_indices(const Integers& array) {
  std::vector<Index> indices(array.size());
  std::ranges::transform(values_of(array), indices.begin(), [](int64_t value) {
    require(std::in_range<Index>(value), "index ", value, " is out of range");
    return Index(value);
  });
  return indices;
}

std::vector<int32_t> to_slots(const Integers& array) {
  require(array.ndim() == 1, "slots must be a flat list");
  return to_indices(array);
}

template <typename T>
std::span<T> mutable_values_of(Array<T>& array) {
  return {array.mutable_data(), size_t(array.size())};
}

template <typename Work>
void without_gil(const Work& work) {
  const py::gil_scoped_release released;
  work();
}

std::unique_ptr<Population> create(std::vector<Word> answers, std::vector<Word> actions, int size,
                                   const std::optional<Array<Half>>& shared_tail, bool cuda,
                                   int threads, const std::string& simd) {
  PopulationSpec spec{Vocabulary(std::move(answers), std::move(actions)), {}, size};
  if (shared_tail) {
    require(shared_tail->ndim() == 2 && shared_tail->shape(0) == spec.action_count() &&
                shared_tail->shape(1) == kTailSize,
            "the shared tail must be [", spec.action_count(), ", ", kTailSize, "]");
    spec.shared_tail.assign(shared_tail->data(), shared_tail->data() + shared_tail->size());
  }
  const py::gil_scoped_release released;
  return std::make_unique<Population>(std::move(spec), Device{cuda, threads, simd});
}

void write(Population& population, const Integers& slot_array, const Array<Half>& genomes) {
  const std::vector<int32_t> slots = to_slots(slot_array);
  const int size = population.spec().genome_size();
  require(
      genomes.ndim() == 2 && size_t(genomes.shape(0)) == slots.size() && genomes.shape(1) == size,
      "genomes must be [", slots.size(), ", ", size, "]");
  const std::span values = values_of(genomes);
  without_gil([&] { population.write(slots, values); });
}

void write_from_gpu(Population& population, const Integers& slot_array, uintptr_t address,
                    bool is_fp32) {
  const std::vector<int32_t> slots = to_slots(slot_array);
  without_gil(
      [&] { population.write(slots, DeviceArray{reinterpret_cast<void*>(address), is_fp32}); });
}

Array<Half> read(Population& population, const Integers& slot_array) {
  const std::vector<int32_t> slots = to_slots(slot_array);
  Array<Half> genomes({slots.size(), size_t(population.spec().genome_size())});
  const std::span values = mutable_values_of(genomes);
  without_gil([&] { population.read(slots, values); });
  return genomes;
}

Array<bool> are_finite(Population& population, const Integers& slot_array) {
  const std::vector<int32_t> slots = to_slots(slot_array);
  Array<bool> flags(slots.size());
  bool* values = flags.mutable_data();
  without_gil([&] { std::ranges::copy(population.finite(slots), values); });
  return flags;
}

// The weights of the shaping, the opener and the splits, then the number of islands.
using GradingTuple = std::tuple<double, double, std::array<double, kMaxTurns - 2>, int>;

Grading to_grading(const GradingTuple& given) {
  const auto& [shaping, opener, splits, islands] = given;
  Grading grading{.shaping_weight = shaping, .opener_weight = opener, .islands = islands};
  std::ranges::copy(splits, grading.split_weights.begin());
  return grading;
}

// The two betas, then the size and the decay of each segment.
using StepTuple = std::tuple<double, double, Array<float>, Array<float>>;

AdamWStep to_step(const StepTuple& given) {
  const auto& [first_beta, second_beta, sizes, decays] = given;
  return {
      .momentum_kept = float(first_beta),
      .momentum_added = float(1 - first_beta),
      .square_kept = float(second_beta),
      .square_added = float(1 - second_beta),
      .size = to_vector<kSegmentCount>(sizes, "sizes"),
      .decay = to_vector<kSegmentCount>(decays, "decays"),
  };
}

// With a grading, the plan is queued ahead: after the step if there is one, and otherwise by rank.
void breed(Population& population, const Integers& children, const Integers& parents,
           const Array<float>& weights, const Integers& noise_streams,
           const Array<float>& noise_scales, const Array<float>& sigma, const Array<float>& decay,
           uint64_t seed, uint64_t generation, std::string_view crossover, float tail_share,
           float weight_share, const std::optional<GradingTuple>& grading,
           const std::optional<StepTuple>& step) {
  require(parents.ndim() == 2, "parents must be [children, parents of each]");
  const std::vector<int32_t> child_slots = to_slots(children), parent_slots = to_indices(parents);
  const std::vector<uint32_t> streams = to_indices<uint32_t>(noise_streams);
  const BreedingSettings settings{
      .parents_per_child = int(parents.shape(1)),
      .sigma = to_vector<kSegmentCount>(sigma, "sigma"),
      .decay = to_vector<kSegmentCount>(decay, "decay"),
      .seed = seed,
      .generation = generation,
      .crossover = parse_crossover(crossover),
      .tail_share = tail_share,
      .weight_share = weight_share,
  };
  const BreedingPlan plan{settings,           child_slots, parent_slots,
                          values_of(weights), streams,     values_of(noise_scales)};
  if (!grading) return without_gil([&] { population.breed(plan); });
  if (!step) return without_gil([&] { population.breed_by_rank(plan, to_grading(*grading)); });
  const AdamWStep trial = to_step(*step);
  without_gil([&] { population.breed_after_step(plan, to_grading(*grading), trial); });
}

Array<float> combine(Population& population, const Integers& slot_array,
                     const Array<float>& weights) {
  const std::vector<int32_t> slots = to_slots(slot_array);
  const std::span factors = values_of(weights);
  std::vector<float> sums;
  without_gil([&] { sums = population.combine(slots, factors); });
  return Array<float>(sums.size(), sums.data());
}

void write_moments(Population& population, const Array<float>& array) {
  require(array.ndim() == 2 && array.shape(1) == 3, "moments must be [genes, 3]");
  const std::span moments(reinterpret_cast<const Moments*>(array.data()), array.shape(0));
  without_gil([&] { population.write_moments(moments); });
}

Array<float> read_moments(Population& population) {
  std::vector<Moments> moments;
  without_gil([&] { moments = population.read_moments(); });
  return Array<float>({moments.size(), size_t{3}}, &moments.front().centre);
}

void descend(Population& population, int centre, const Integers& slot_array,
             const Array<float>& weights, const StepTuple& given) {
  const std::vector<int32_t> slots = to_slots(slot_array);
  const AdamWStep step = to_step(given);
  const std::span factors = values_of(weights);
  without_gil([&] { population.descend(centre, slots, factors, step); });
}

// Where each genome's answers start in one list, and how many it plays.
using Stretches = std::pair<Integers, int>;

// Each opener's words as one of several rows, and the rows' width.
using Openers = std::pair<std::vector<std::optional<Word>>, int>;

int start_width(const Integers& starts, size_t genomes, size_t games) {
  const auto axes = starts.ndim();
  require((axes == 2 || (axes == 3 && size_t(starts.shape(0)) == genomes)) &&
              size_t(starts.shape(axes - 2)) == games,
          "starts must be [games, rows] or [genomes, games, rows], for ", genomes, " genomes and ",
          games, " games");
  return int(starts.shape(axes - 1));
}

py::tuple evaluate(Population& population, const Integers& genomes, const Integers& answer_array,
                   const Openers& opener_list, int action_count, Mask mask, bool shaping,
                   bool keep_games, const std::optional<Integers>& start_array,
                   const std::vector<Word>& other_words, int depth, int own_turns, bool by_turn,
                   const std::optional<Stretches>& stretches, const py::object& meanwhile) {
  const std::vector<int32_t> slots = to_slots(genomes), answers = to_indices(answer_array);
  require(answer_array.ndim() == 1 ||
              (answer_array.ndim() == 2 && answer_array.shape(0) == genomes.size()),
          "answers must be [games] or [genomes, games]");
  const size_t games = stretches ? stretches->second : answer_array.shape(answer_array.ndim() - 1);
  const std::vector<int32_t> firsts =
      stretches ? to_slots(stretches->first) : std::vector<int32_t>();
  const auto& [openers, opener_width] = opener_list;
  const std::vector<int32_t> starts =
      start_array ? to_indices(*start_array) : std::vector<int32_t>();
  const Evaluation request{
      .genomes = slots,
      .answers = answers,
      .games = int(games),
      .openers = openers,
      .action_count = action_count,
      .mask = mask,
      .shaping = shaping,
      .opener_width = opener_width,
      .starts = starts,
      .start_width = start_array ? start_width(*start_array, slots.size(), games) : 0,
      .other_words = other_words,
      .depth = depth,
      .own_turns = own_turns,
      .by_turn = by_turn,
      .first_answers = firsts,
      .meanwhile = meanwhile.is_none() ? std::function<void()>() : [&] {
        const py::gil_scoped_acquire held;
        meanwhile();
      },
  };
  Array<GenomeResult> results(genomes.size());
  Array<GameRecord> records({slots.size(), keep_games ? games : 0});
  std::optional<Array<TurnFigures>> figures;
  if (by_turn) figures.emplace(genomes.size());
  const Outputs outputs{mutable_values_of(results), mutable_values_of(records),
                        figures ? mutable_values_of(*figures) : std::span<TurnFigures>()};
  without_gil(
      [&] { population.evaluate(request, outputs.results, outputs.games, outputs.by_turn); });
  return py::make_tuple(results, records, figures);
}

// Whole games with shaping.
void start(Population& population, const Integers& genomes, const Integers& answer_array,
           const Openers& openers, int action_count, Mask mask,
           const std::optional<Stretches>& stretches) {
  const std::vector<int32_t> slots = to_slots(genomes), answers = to_indices(answer_array);
  const std::vector<int32_t> firsts =
      stretches ? to_slots(stretches->first) : std::vector<int32_t>();
  without_gil([&] {
    population.start({.genomes = slots,
                      .answers = answers,
                      .games = stretches ? stretches->second : int(answers.size()),
                      .openers = openers.first,
                      .action_count = action_count,
                      .mask = mask,
                      .shaping = true,
                      .opener_width = openers.second,
                      .first_answers = firsts});
  });
}

// Binds a method that takes nothing and returns a vector.
template <auto Method>
auto as_array(Population& population) {
  decltype((population.*Method)()) values;
  without_gil([&] { values = (population.*Method)(); });
  return Array<typename decltype(values)::value_type>(values.size(), values.data());
}

}  // namespace

void init_population(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(GenomeResult, histogram, wins, total_guesses, boards_by_turn, boards,
                       stopped, opener, log_answers_left, log_rank, finite);
  PYBIND11_NUMPY_DTYPE(TurnFigures, games, wins, boards, boards_after, inconsistent, log_rank);
  PYBIND11_NUMPY_DTYPE(GameRecord, actions, patterns, guesses);
  module.attr("NO_ACTION") = kNoAction;

  py::class_<Population>(module, "Population")
      .def(py::init(&create), "answers"_a, "actions"_a, "size"_a, "shared_tail"_a, "cuda"_a,
           "threads"_a, "simd"_a)
      .def("write", write, "slots"_a, "genomes"_a)
      .def("write_from_gpu", write_from_gpu, "slots"_a, "address"_a, "is_fp32"_a)
      .def("read", read, "slots"_a)
      .def("finite", are_finite, "slots"_a)
      .def("breed", breed, "children"_a, "parents"_a, "weights"_a, "noise_streams"_a,
           "noise_scales"_a, "sigma"_a, "decay"_a, "seed"_a, "generation"_a, "crossover"_a,
           "tail_share"_a, "weight_share"_a, "grading"_a = py::none(), "step"_a = py::none())
      .def("combine", combine, "slots"_a, "weights"_a)
      .def("write_moments", write_moments, "moments"_a)
      .def("read_moments", read_moments)
      .def("descend", descend, "centre"_a, "slots"_a, "weights"_a, "step"_a)
      .def("evaluate", evaluate, "genomes"_a, "answers"_a, "openers"_a, "action_count"_a, "mask"_a,
           "shaping"_a, "keep_games"_a, "starts"_a, "other_words"_a, "depth"_a, "own_turns"_a,
           "by_turn"_a, "stretches"_a, "meanwhile"_a)
      .def("start", start, "genomes"_a, "answers"_a, "openers"_a, "action_count"_a, "mask"_a,
           "stretches"_a)
      .def("is_ahead", &Population::is_ahead, py::call_guard<py::gil_scoped_release>())
      .def("finish", as_array<&Population::finish>)
      .def("ranking", as_array<&Population::ranking>);

  py::register_exception<cuda::Error>(module, "CudaError", PyExc_RuntimeError);
  py::class_<cuda::Status>(module, "CudaStatus")
      .def_readonly("name", &cuda::Status::name)
      .def_readonly("problem", &cuda::Status::problem);
  module.def("cuda_status", cuda::status);
  module.def("cuda_free_bytes", cuda::free_bytes);
  module.def("cuda_workspace_bytes", cuda::workspace_bytes, "genomes"_a, "games"_a,
             "action_count"_a, "shares_tail"_a);
  module.def("cpu_workspace_bytes", cpu::workspace_bytes, "action_count"_a, "games"_a);
  module.def("simd_levels", simd_levels);
}

}  // namespace neurowordle::bindings
