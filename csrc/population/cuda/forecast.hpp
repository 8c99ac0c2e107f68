// Fits the width of a pass's queries to its trees. That decides its speed, and never its results.
#pragma once

#include <span>

#include "population/evaluation.hpp"

namespace neurowordle::cuda {

constexpr int kMostAnswersInQuery = 3;

// How many answers each query of a depth has room for; 0 at a depth with no queries.
using QueryWidths = FixedArray<int32_t, kMaxTurns>;

// Expects an evaluation's trees to look like those of the one before, as they do in a run.
class Forecast {
 public:
  // It learns only from evaluations of so many genomes, and so not from a run's checks.
  explicit Forecast(int many_genomes) : many_genomes_(many_genomes) {}

  QueryWidths query_widths(const Evaluation& request) const;
  // The results are of an evaluation with shaping.
  void learn(int games, std::span<const GenomeResult> results);

 private:
  int many_genomes_;
  int games_ = 0;  // of each genome, in the evaluation that it learned from
  Vector<kMaxTurns> games_on_board_{};
};

}  // namespace neurowordle::cuda
