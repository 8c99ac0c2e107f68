// The network's shapes, and the flat genome layout that every path reads.
//
// A genome is the five layers in order, then the tail. A layer is an [inputs + 1, outputs] matrix:
// a row of weights for each input, then the biases. The tail is [actions, 38].
#pragma once

#include "common/half.hpp"
#include "wordle/grid.hpp"

namespace neurowordle {

constexpr int kLetterFeatures = kWordLength * kAlphabetSize;
constexpr int kTurnFeatures = kLetterFeatures + kWordLength * kTileColours;
constexpr int kEncodedTurnSize = 64;
constexpr int kTurnSlots = kMaxTurns - 1;
constexpr int kModelInputSize = 1 + kTurnSlots * kEncodedTurnSize;
constexpr int kPolicySize = 64;
constexpr int kTailSize = kPolicySize - kAlphabetSize;

template <int Inputs, int Outputs, int Offset>
struct Layer {
  static constexpr int kInputs = Inputs;
  static constexpr int kOutputs = Outputs;
  static constexpr int kBias = Offset + Inputs * Outputs;
  static constexpr int kEnd = kBias + Outputs;

  // Where the weights that leave an input start.
  NW_INLINE static constexpr int row(int input) { return Offset + input * Outputs; }
  // The bias of the output that a gene leads to.
  NW_INLINE static constexpr int bias_beside(int gene) { return kBias + (gene - Offset) % Outputs; }
};

using Encoder0 = Layer<kTurnFeatures, 128, 0>;
using Encoder1 = Layer<Encoder0::kOutputs, kEncodedTurnSize, Encoder0::kEnd>;
using Trunk0 = Layer<kModelInputSize, 256, Encoder1::kEnd>;
using Trunk1 = Layer<Trunk0::kOutputs, 128, Trunk0::kEnd>;
using Trunk2 = Layer<Trunk1::kOutputs, kPolicySize, Trunk1::kEnd>;

constexpr int kNetworkSize = Trunk2::kEnd;
static_assert(kNetworkSize == 150'528, "stored models have this size");

// The segments of a genome are its five layers and its tail.
constexpr int kSegmentCount = 6;

NW_INLINE constexpr int segment_of(int gene) {
  return (gene >= Encoder0::kEnd) + (gene >= Encoder1::kEnd) + (gene >= Trunk0::kEnd) +
         (gene >= Trunk1::kEnd) + (gene >= Trunk2::kEnd);
}

}  // namespace neurowordle
