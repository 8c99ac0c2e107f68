// A step: how the centre moves after a generation of trials.
//
// The mutation that shifts a neuron on one board lies along that board's input to the layer. So for
// each layer,
//
//   direction = mean over the boards of (input / |input|) x credit,
//   momentum  = inertia * momentum + (1 - inertia) * direction,
//   weights   = radius * weights / |weights| + size * sqrt(inputs) * orthogonalised(momentum).
//
// Inputs of different boards have much in common, and a plain step would go mostly that way.
// Orthogonalising brings all of the matrix's singular values near 1, so that rare inputs learn as
// fast as common ones. This is the step of Muon, by Keller Jordan and others, with its constants.
//
// Larger weights would drown the mutations, so selection favours them without end. Holding each
// layer at a radius keeps sigma's meaning, and the activations within fp16's range.
#pragma once

#include <cmath>

#include "moves/layers.hpp"

namespace neurowordle::moves {

NW_INLINE float inverse_length(float sum_of_squares) {
  return 1 / (sqrtf(sum_of_squares) + 1e-12f);
}

struct StepSettings {
  float inertia = 0;
  PerLayer sizes{};  // about the root mean square of a weight's change
  PerLayer radii{};

  NW_INLINE float momentum(float before, float direction) const {
    return inertia * before + (1 - inertia) * direction;
  }

  // The factor that brings a layer back to its radius. One that takes no step is left as it is.
  NW_INLINE float keep(float sum_of_squares, int layer) const {
    return sizes[layer] > 0 ? radii[layer] * inverse_length(sum_of_squares) : 1;
  }

  NW_INLINE float weight(float kept, float orthogonal, int layer) const {
    return saturate(kept + sizes[layer] * sqrtf(float(shape_of(layer).inputs)) * orthogonal);
  }
};

// The Newton-Schulz iteration. From Y = momentum / |momentum|, it repeats
//   G = Y'Y,  Y = kLinear * Y + Y (kCubic * G + kQuintic * G G).
namespace orthogonalising {
constexpr int kRounds = 5;
constexpr float kLinear = 3.4445f, kCubic = -4.775f, kQuintic = 2.0315f;
}  // namespace orthogonalising

}  // namespace neurowordle::moves
