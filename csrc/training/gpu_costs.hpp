// The arena's costs, on the GPU. Plain C++: absent.cpp stands in when nvcc is missing.
#pragma once

#include <memory>
#include <span>

#include "model/action_mask.hpp"

namespace neurowordle::training {

// Costs are summed as integers, so that none depends on the device or the SIMD level.
constexpr double kUnitsPerGuess = 1 << 20;

NW_INLINE float cost_of(int64_t units, int candidate_count) {
  return float(1 + units / kUnitsPerGuess / candidate_count);
}

// A board, and where its candidates lie in a list of all boards' candidates.
struct Question {
  Board board;
  int32_t first_candidate, candidate_count;
};

class GpuCosts {
 public:
  virtual ~GpuCosts() = default;

  // `steps[t, i]` is what the i-th answer of a bucket adds to its total, on a board of t turns.
  // `costs` is [questions, actions] on the GPU, and is complete on return.
  virtual void write(std::span<const Question> questions, std::span<const uint16_t> candidates,
                     std::span<const int64_t> steps, float* costs) = 0;
};

// `patterns` is [answers, width], with a column for each action.
std::unique_ptr<GpuCosts> make_gpu_costs(std::span<const Word> actions,
                                         std::span<const uint8_t> patterns, int width, Mask mask);

}  // namespace neurowordle::training
