// AdamW, which moves the centre of an evolution strategy along a gradient, gene by gene in fp32.
#pragma once

#include <cmath>

#include "model/genome.hpp"

namespace neurowordle {

// What AdamW keeps of one gene.
struct Moments {
  float centre;
  float momentum;  // the gradient's running mean
  float square;    // and its running square
};

struct AdamWStep {
  static constexpr float kEpsilon = 1e-8f;

  // The shares of the old value and of the new one, in the momentum and in the square.
  float momentum_kept, momentum_added, square_kept, square_added;
  Vector<kSegmentCount> size;   // of the step, with its correction for the start
  Vector<kSegmentCount> decay;  // the share of the centre that is lost

  bool operator==(const AdamWStep&) const = default;

  NW_INLINE Moments operator()(const Moments& old, float gradient, int gene) const {
    const int segment = segment_of(gene);
    const float momentum = times(momentum_kept, old.momentum) + times(momentum_added, gradient);
    const float square =
        times(square_kept, old.square) + times(times(square_added, gradient), gradient);
    const float change = times(size[segment], momentum) / (sqrtf(square) + kEpsilon);
    return {saturate(old.centre - times(decay[segment], old.centre) - change), momentum, square};
  }

 private:
  // nvcc would fuse a plain product with a sum, and round otherwise than the CPU.
  NW_INLINE static float times(float left, float right) {
#ifdef __CUDA_ARCH__
    return __fmul_rn(left, right);
#else
    return left * right;
#endif
  }
};

}  // namespace neurowordle
