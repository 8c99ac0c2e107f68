// What a device does for a move search. Every argument has been checked.
#pragma once

#include <memory>

#include "moves/step.hpp"
#include "moves/trial.hpp"
#include "population/vocabulary.hpp"

namespace neurowordle::moves {

struct Spec {
  Vocabulary vocabulary;
  std::vector<Word> other_words;  // that may be forced, but are no actions
  std::vector<Half> tail;
  Mask mask;
  int boards, mutants;  // in a generation, and on each board

  OutputEmbedding embedding() const {
    return {vocabulary.actions.data(), tail.data(), int(vocabulary.actions.size())};
  }
};

// The arrays behind Tables that the vocabulary lacks.
struct Lists {
  Lists(const Spec& spec, int threads);

  std::vector<Word> words;
  std::vector<ActionBits> answer_statements;
  std::vector<Split> opener_splits;
};

// Both have kNetworkSize values. The network that plays is the centre rounded to fp16.
struct State {
  std::vector<float> centre, momentum;
};

class Backend {
 public:
  virtual ~Backend() = default;

  virtual void write(const State& state) = 0;
  virtual State read() = 0;

  // Holds a trial on each game's board, and gives the centre's moves.
  virtual void try_moves(std::span<const Game> games, const TrialSettings& settings,
                         std::span<int32_t> moves) = 0;
  virtual std::vector<Outcome> outcomes() = 0;
  virtual void step(const StepSettings& settings) = 0;
};

// The arguments must outlive the back end.
std::unique_ptr<Backend> make_cpu_backend(const Spec& spec, const Lists& lists, int threads,
                                          const std::string& simd);
std::unique_ptr<Backend> make_cuda_backend(const Spec& spec, const Lists& lists);

}  // namespace neurowordle::moves
