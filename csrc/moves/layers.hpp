// The network's layers as the move search sees them: five matrices, and one row of neurons.
//
// The encoder runs once for each turn slot, so its two layers have five *uses*, each with neurons
// of its own. All the neurons are numbered in one row: layer by layer, and use by use within each.
#pragma once

#include "model/genome.hpp"

namespace neurowordle::moves {

enum LayerIndex { kEncoder0, kEncoder1, kTrunk0, kTrunk1, kTrunk2, kLayerCount };

struct Shape {
  int inputs;  // the last is always 1, and its weights are the biases
  int outputs;
  int first_gene;
  int uses;
  bool has_relu;
  int first_neuron = 0;

  NW_INLINE constexpr int genes() const { return inputs * outputs; }
  NW_INLINE constexpr int gene(int input, int output) const {
    return first_gene + input * outputs + output;
  }
  NW_INLINE constexpr int neuron(int use, int output = 0) const {
    return first_neuron + use * outputs + output;
  }
  NW_INLINE constexpr int end_neuron() const { return neuron(uses); }
};

template <typename Layer>
NW_INLINE constexpr Shape shape_like(int uses, bool has_relu, int first_neuron) {
  return {Layer::kInputs + 1, Layer::kOutputs, Layer::row(0), uses, has_relu, first_neuron};
}

NW_INLINE constexpr Shape shape_of(int layer) {
  constexpr Shape encoder0 = shape_like<Encoder0>(kTurnSlots, true, 0);
  constexpr Shape encoder1 = shape_like<Encoder1>(kTurnSlots, false, encoder0.end_neuron());
  constexpr Shape trunk0 = shape_like<Trunk0>(1, true, encoder1.end_neuron());
  constexpr Shape trunk1 = shape_like<Trunk1>(1, true, trunk0.end_neuron());
  constexpr Shape trunk2 = shape_like<Trunk2>(1, false, trunk1.end_neuron());
  switch (layer) {
    case kEncoder0:
      return encoder0;
    case kEncoder1:
      return encoder1;
    case kTrunk0:
      return trunk0;
    case kTrunk1:
      return trunk1;
    default:
      return trunk2;
  }
}

constexpr int kNeurons = shape_of(kTrunk2).end_neuron();

using PerLayer = Vector<kLayerCount>;

}  // namespace neurowordle::moves
