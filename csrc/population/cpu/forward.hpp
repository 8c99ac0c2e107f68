// Boards to policy vectors, for one genome, a level of its tree at a time.
#pragma once

#include <span>

#include "model/action_filter.hpp"
#include "population/cpu/aligned_vector.hpp"
#include "population/cpu/kernels.hpp"

namespace neurowordle::cpu {

static_assert(Encoder0::kOutputs % kPanel == 0 && Encoder1::kOutputs % kPanel == 0 &&
                  Trunk0::kOutputs % kPanel == 0 && Trunk1::kOutputs % kPanel == 0 &&
                  Trunk2::kOutputs % kPanel == 0,
              "the kernels work on whole panels of outputs");

// Boards that go through the network together: their activations stay in cache.
constexpr int kBatch = 8 * kRowGroup;

struct Node {
  Position position;
  int parent;      // within the level above
  int first_game;  // the games on this board are consecutive in their level
  int game_count;
  bool needs_choice;  // false if every one of its games has its next guess forced
};

// A board's first trunk layer is its parent's plus the share of the latest turn, so each turn is
// encoded once, and each level's sums are kept for the next.
class Forward {
 public:
  explicit Forward(const Kernels& kernels) : kernels_(kernels) {}

  void load_genome(const Half* genome);
  void start_level(int depth, int node_count);

  // The policy vectors of up to kBatch nodes that start at index `first` of the level.
  const float* policies(std::span<const Node> nodes, int first);

  // The same for nodes that need no policy: only what their children inherit is computed. Both
  // calls may overwrite the sums of later nodes, so a level's nodes must come in order.
  void pass_through(std::span<const Node> nodes, int first) {
    add_latest_turns(nodes, &sums_[size_t(first) * Trunk0::kOutputs]);
  }

 private:
  template <int Inputs, int Outputs>
  struct alignas(kCacheLine) PackedLayer {
    float panels[Inputs * Outputs];
    float bias[Outputs];
  };

  template <typename Layer>
  using Packed = PackedLayer<Layer::kInputs, Layer::kOutputs>;

  template <typename Layer>
  void pack(Packed<Layer>& packed);

  template <int Inputs, int Outputs>
  void apply(const PackedLayer<Inputs, Outputs>& layer, const float* input, int rows,
             float* output);

  void add_rows(std::span<const int> offsets, int count, float* sums) const;
  void add_latest_turns(std::span<const Node> nodes, float* sums);

  const Kernels& kernels_;
  const Half* genome_ = nullptr;
  int depth_ = 0;

  Packed<Encoder1> encoder1_;
  Packed<Trunk1> trunk1_;
  Packed<Trunk2> trunk2_;
  alignas(kCacheLine) float trunk0_slot_[kEncodedTurnSize * Trunk0::kOutputs];

  AlignedVector<float> sums_, parent_sums_;  // [nodes, 256], before the ReLU
  alignas(kCacheLine) float wide_[kBatch * Trunk0::kOutputs] = {};
  alignas(kCacheLine) float middle_[kBatch * Trunk1::kOutputs] = {};
  alignas(kCacheLine) float narrow_[kBatch * kPolicySize] = {};
};

}  // namespace neurowordle::cpu
