// What evolution/fitness.py and es.py make of an evaluation, so that a device can foresee it.
#pragma once

#include <cmath>

#include "population/evaluation.hpp"

namespace neurowordle {

struct Grading {
  double shaping_weight = 0;
  double opener_weight = 0;
  FixedArray<double, kMaxTurns - 2> split_weights{};  // of guesses 2 to 5
  int islands = 1;  // equal parts of the genomes, each of which is ranked by itself

  // The sum over a genome's games, none of which a limit has stopped. Lower is better. It rounds to
  // fp32 where NumPy does, so that both put close genomes in the same order.
  NW_INLINE double fitness(const GenomeResult& result) const {
    if (!result.finite) return INFINITY;
    int guesses = 0, unwon = 0;
    for (int bar = 0; bar < kLostGame; ++bar) {
      guesses += (bar + 1) * result.histogram[bar];
      if (bar > 0) unwon += result.histogram[bar];
    }
    const float shaping = times(opener_weight, result.log_answers_left) + result.log_rank;
    if (split_weights == decltype(split_weights){}) {
      return guesses + double(times(shaping_weight, shaping));
    }
    double unsplit = 0;
    for (int guess = 2; guess < kMaxTurns; ++guess) {
      unwon -= result.histogram[guess - 1];
      unsplit += split_weights[guess - 2] * (unwon - result.boards_by_turn[guess]);
    }
    return guesses + shaping_weight * (shaping + unsplit);
  }

 private:
  NW_INLINE static float times(double weight, float value) {
#ifdef __CUDA_ARCH__
    return __fmul_rn(float(weight), value);  // which is never fused with an addition
#else
    return float(weight) * value;
#endif
  }
};

// `slope` is a genome's fitness less its mirror image's, and `mean_square` is over all the genomes.
NW_INLINE float weight_in_gradient(double slope, double mean_square) {
  return mean_square > 0 && mean_square < INFINITY ? float(slope / sqrt(mean_square)) : 0;
}

}  // namespace neurowordle
