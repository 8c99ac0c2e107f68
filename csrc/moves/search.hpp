// An evolution strategy in which each mutant plays one move. See trial.hpp and step.hpp.
#pragma once

#include <mutex>

#include "moves/backend.hpp"
#include "population/population.hpp"

namespace neurowordle::moves {

constexpr int kMostBoards = 65536;

// Its state starts as zeros. Bad arguments raise InputError before anything changes, and calls from
// several threads take turns.
class Search {
 public:
  Search(Spec spec, const Device& device);

  const Spec& spec() const { return spec_; }

  void write(const State& state);
  State read();

  // A trial on each game's board, then a step. Returns the moves that the centre made before it.
  std::vector<int32_t> advance(std::span<const Game> games, const TrialSettings& trial,
                               const StepSettings& step);

  // [boards, mutants], of the latest generation.
  std::vector<Outcome> outcomes();

 private:
  void check(std::span<const Game> games) const;

  Spec spec_;
  Lists lists_;
  std::unique_ptr<Backend> backend_;
  bool has_advanced_ = false;
  std::mutex mutex_;
};

}  // namespace neurowordle::moves
