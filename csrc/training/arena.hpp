// The rules for training by gradients: on many boards at once, what every action would lead to.
#pragma once

#include <mutex>
#include <string>

#include "model/action_filter.hpp"
#include "solver/kernels.hpp"
#include "training/gpu_costs.hpp"

namespace neurowordle::training {

// Boards that call for a guess, each a row of kTurnSlots, oldest turn first.
struct Boards {
  std::span<const int32_t> guesses;  // among the arena's words; negative in an empty slot
  std::span<const uint8_t> patterns;

  int count() const { return int(guesses.size() / kTurnSlots); }
};

class Arena {
 public:
  // The first `action_count` words are the actions. The others can only be forced.
  Arena(std::vector<Word> answers, std::vector<Word> words, int action_count, Mask mask,
        int threads, const std::string& simd);

  int answer_count() const { return int(answers_.size()); }
  int action_count() const { return action_count_; }

  Tiles feedback(int word, int answer) const;

  bool allows(const Boards& boards, int index, int action) const;

  // Writes allowed[board, action].
  void allow(const Boards& boards, bool* allowed) const;

  // Writes costs[board, action]: the guesses to expect, this one included, over the answers that
  // fit the board; infinity if the mask forbids it. A miss that leaves n answers on a board of t
  // turns is followed by values[t - 1, n - 1] more. Also writes each board's number of answers.
  void cost(const Boards& boards, std::span<const float> values, float* costs,
            int32_t* candidate_counts) const;

  // The same, bit for bit, with `costs` in the GPU's memory.
  void cost_on_gpu(const Boards& boards, std::span<const float> values, float* costs,
                   int32_t* candidate_counts);

 private:
  Position position(const Boards& boards, int index) const;
  std::vector<solver::Index> candidates(const Board& board) const;
  template <typename Visit>
  void visit_forbidden(const Position& position, const Visit& visit) const;

  const std::vector<Word> answers_, words_;
  const int action_count_, width_;
  const Mask mask_;
  const int threads_;
  const solver::Kernels& kernels_;
  std::vector<ActionBits> answer_statements_, action_statements_;
  std::vector<uint8_t> patterns_;  // [answers, width]
  std::vector<int> action_of_answer_;
  std::unique_ptr<GpuCosts> gpu_;  // once it is needed
  std::mutex gpu_mutex_;
};

}  // namespace neurowordle::training
