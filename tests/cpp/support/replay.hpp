// Checks a tuned evaluation against the plain model, move by move.
#pragma once

#include "population/population.hpp"

namespace neurowordle::test {

// How far a tuned score may be from the plain one, as a share of the policy vector's length. The
// CPU only sums in another order. The GPU also rounds four layers' activations and the policy to
// fp16.
constexpr float kCpuScoreTolerance = 2e-5f;
constexpr float kGpuScoreTolerance = 4e-3f;

struct Outcome {
  std::vector<GenomeResult> results;
  std::vector<GameRecord> games;
  std::vector<TurnFigures> by_turn;
};

Outcome evaluate(Population& population, const Evaluation& request);

// Evaluates, then replays each game along the moves that were made. Each must be allowed and score
// within the tolerance of the best, and every figure of the results must follow from the games.
Outcome evaluate_and_replay(Population& population, const Evaluation& request);

}  // namespace neurowordle::test
