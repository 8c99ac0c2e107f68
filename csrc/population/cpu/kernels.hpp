// The loops that are compiled once for each SIMD level, and chosen at run time.
#pragma once

#include "common/half.hpp"
#include "common/random.hpp"

namespace neurowordle::cpu {

// Weights are packed in panels of 64 columns, [outputs / 64, inputs, 64], each read in one sweep.
constexpr int kPanel = 64;

// Products work on whole groups of rows, so their buffers have room for a multiple of this.
constexpr int kRowGroup = 6;

// Two neighbouring inputs as integers, which multiply twice as fast as floats.
struct alignas(4) Pair {
  int16_t first, second;
};

// output = start + input * panels
template <typename Value>
struct Product {
  const Value* input;  // [rows, inputs]
  const Value* panels;
  const float* start;  // rows of `outputs` values, start_stride apart; null for zeros, as for Pairs
  int start_stride;
  float* output;  // [rows, outputs]
  int rows;
  int inputs;
  int outputs;
};

// Every count is a multiple of 64.
struct Kernels {
  // Converts a [inputs, outputs] matrix into panels.
  void (*pack)(const Half* weights, int inputs, int outputs, float* panels);
  void (*multiply)(const Product<float>& product);
  void (*multiply_pairs)(const Product<Pair>& product);
  float (*dot)(const float* a, const float* b, int count);
  // Rounds values * scale, which must fit.
  void (*quantise)(const float* values, float scale, int count, Pair* pairs);
  void (*relu)(const float* input, int count, float* output);

  // sums = the weighted sum of several rows of halves.
  void (*blend)(const Half* const* rows, const float* weights, int row_count, int count,
                float* sums);

  // Sets the scores whose bit is clear to minus infinity.
  void (*hide)(const uint32_t* allowed, int count, float* scores);
  float (*highest)(const float* scores, int count);
  // Lists the indices where low < score <= high, in order, and returns how many there are.
  int (*find_between)(const float* scores, int count, float low, float high, uint16_t* found);
  int (*count_above)(const float* scores, int count, float threshold);

  // From value `first` of the stream on. count <= kMaxMutation.
  void (*draw_normals)(NoiseStream noise, int first, int count, float* normals);
  // genes = keep * inherited + sigma * normals. count <= kMaxMutation.
  void (*mutate)(const float* inherited, float keep, const float* normals, float sigma, int count,
                 Half* genes);
};

constexpr int kMaxMutation = 1024;

namespace avx512 {
extern const Kernels kKernels;
}
namespace avx2 {
extern const Kernels kKernels;
}
namespace portable {
extern const Kernels kKernels;
}

}  // namespace neurowordle::cpu
