#include "bindings/areas.hpp"
#include "bindings/conversions.hpp"
#include "training/arena.hpp"

namespace neurowordle::bindings {
namespace {

using namespace py::literals;
using training::Arena;

training::Boards to_boards(const Array<int32_t>& guesses, const Array<uint8_t>& patterns) {
  require(guesses.ndim() == 2 && guesses.shape(1) == kTurnSlots && patterns.ndim() == 2 &&
              patterns.shape(1) == kTurnSlots && patterns.size() == guesses.size(),
          "the guesses and the patterns must both be [boards, ", kTurnSlots, "]");
  return {values_of(guesses), values_of(patterns)};
}

Array<uint8_t> feedback(const Arena& arena, const Array<int32_t>& words,
                        const Array<int32_t>& answers) {
  require(words.size() == answers.size(), "there must be as many words as answers");
  Array<uint8_t> patterns(words.size());
  std::ranges::transform(
      values_of(words), values_of(answers), patterns.mutable_data(),
      [&](int word, int answer) { return arena.feedback(word, answer).pattern; });
  return patterns;
}

Array<bool> allows(const Arena& arena, const Array<int32_t>& guesses,
                   const Array<uint8_t>& patterns, const Array<int32_t>& actions) {
  const training::Boards boards = to_boards(guesses, patterns);
  require(actions.size() == boards.count(), "there must be an action for each board");
  Array<bool> flags(boards.count());
  for (int index = 0; index < boards.count(); ++index) {
    flags.mutable_data()[index] = arena.allows(boards, index, actions.data()[index]);
  }
  return flags;
}

Array<bool> allowed(const Arena& arena, const Array<int32_t>& guesses,
                    const Array<uint8_t>& patterns) {
  const training::Boards boards = to_boards(guesses, patterns);
  Array<bool> table({boards.count(), arena.action_count()});
  {
    const py::gil_scoped_release released;
    arena.allow(boards, table.mutable_data());
  }
  return table;
}

std::pair<Array<float>, Array<int32_t>> costs(const Arena& arena, const Array<int32_t>& guesses,
                                              const Array<uint8_t>& patterns,
                                              const Array<float>& values) {
  const training::Boards boards = to_boards(guesses, patterns);
  Array<float> table({boards.count(), arena.action_count()});
  Array<int32_t> counts(boards.count());
  {
    const py::gil_scoped_release released;
    arena.cost(boards, values_of(values), table.mutable_data(), counts.mutable_data());
  }
  return {table, counts};
}

Array<int32_t> costs_on_gpu(Arena& arena, const Array<int32_t>& guesses,
                            const Array<uint8_t>& patterns, const Array<float>& values,
                            uintptr_t address) {
  const training::Boards boards = to_boards(guesses, patterns);
  Array<int32_t> counts(boards.count());
  {
    const py::gil_scoped_release released;
    arena.cost_on_gpu(boards, values_of(values), reinterpret_cast<float*>(address),
                      counts.mutable_data());
  }
  return counts;
}

}  // namespace

void init_training(py::module_& module) {
  py::class_<Arena>(module, "Arena")
      .def(py::init<std::vector<Word>, std::vector<Word>, int, Mask, int, const std::string&>(),
           "answers"_a, "words"_a, "action_count"_a, "mask"_a, "threads"_a, "simd"_a)
      .def("feedback", feedback, "words"_a, "answers"_a)
      .def("allows", allows, "guesses"_a, "patterns"_a, "actions"_a)
      .def("allowed", allowed, "guesses"_a, "patterns"_a)
      .def("costs", costs, "guesses"_a, "patterns"_a, "values"_a)
      .def("costs_on_gpu", costs_on_gpu, "guesses"_a, "patterns"_a, "values"_a, "address"_a);
}

}  // namespace neurowordle::bindings
