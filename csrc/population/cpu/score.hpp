// Policy vectors to choices and ranks. One batch's scores are all that is ever held.
//
// Every action gets a rough score in 16-bit integers, whose error has a known bound. The few that
// the bound leaves in doubt are scored again in floats, so results are those of floats alone.
#pragma once

#include "population/cpu/forward.hpp"

namespace neurowordle::cpu {

constexpr int kPolicyPairs = kPolicySize / 2;

class PackedEmbedding {
 public:
  // Every call names the same words, or a longer or shorter run of them; the tail may differ.
  void assign(const OutputEmbedding& embedding, const Kernels& kernels);

  const float* row(int action) const { return &rows_[action * kPolicySize]; }
  // The rows times scale(), padded to whole blocks of actions.
  const Pair* panels() const { return panels_.data(); }
  float scale() const { return scale_; }

 private:
  AlignedVector<float> rows_;
  AlignedVector<Pair> panels_;
  float scale_ = 0;
};

class Scores {
 public:
  explicit Scores(const Kernels& kernels) : kernels_(kernels) {}

  // Scores the actions that the mask allows each node. `policies` and `embedding` must stay.
  void compute(const float* policies, std::span<const Node> nodes, const PackedEmbedding& embedding,
               const ActionFilter& filter, Mask mask);

  int best_action(int row);

  // How many allowed actions score above this one; all of them, if it can't be played.
  int rank(int row, int action);

 private:
  void score_roughly(int rows);
  float exact(int row, int action) const;
  // Of so many actions from `first` on, those with low < rough score <= high, counted from `first`.
  std::span<const uint16_t> places_between(int row, int first, int length, float low, float high);

  const Kernels& kernels_;
  const float* policies_ = nullptr;
  const PackedEmbedding* embedding_ = nullptr;
  int action_count_ = 0;
  int width_ = 0;

  AlignedVector<float> rough_;  // [kBatch, width]; minus infinity where the mask forbids
  float scales_[kBatch] = {};   // from an exact score to a rough one
  Pair pairs_[kBatch * kPolicyPairs] = {};
  std::vector<uint16_t> doubtful_;
};

}  // namespace neurowordle::cpu
