// Compiled once for each SIMD level, into the namespace that NEUROWORDLE_SIMD names. It calls only
// functions that are always inlined: any other could reach a processor that can't run it.
#include "population/cpu/kernels.hpp"

#include <type_traits>

#include "population/cpu/simd.hpp"

namespace neurowordle::cpu::NEUROWORDLE_SIMD {
namespace {

constexpr float kHidden = -INFINITY;

void pack(const Half* weights, int inputs, int outputs, float* panels) {
  for (int first = 0; first < outputs; first += kPanel) {
    for (int in = 0; in < inputs; ++in, panels += kPanel) {
      for (int i = 0; i < kPanel; i += kLanes)
        store(load(weights + in * outputs + first + i), panels + i);
    }
  }
}

// A tile of sums stays in registers: 6 rows of 4 vectors with 32 registers, or of 2 with 16.
constexpr int kTileVectors = kRegisters / 8;

template <typename Value>
NW_INLINE void multiply_tile(const Product<Value>& product, int first_row, int first_column) {
  const int inputs = product.inputs;
  const Value* input = product.input + first_row * inputs;
  const Value* weights =
      product.panels + first_column / kPanel * kPanel * inputs + first_column % kPanel;

  using Sums = decltype(load(weights));
  Sums sums[kRowGroup][kTileVectors];
#pragma GCC unroll 6
  for (int row = 0; row < kRowGroup; ++row) {
    const int offset = (first_row + row) * product.start_stride + first_column;
#pragma GCC unroll 4
    for (int v = 0; v < kTileVectors; ++v) {
      sums[row][v] = Sums{};
      if constexpr (std::is_same_v<Value, float>) {
        if (product.start) sums[row][v] = load(product.start + offset + v * kLanes);
      }
    }
  }
  for (int in = 0; in < inputs; ++in, weights += kPanel) {
#pragma GCC unroll 6
    for (int row = 0; row < kRowGroup; ++row) {
      const auto value = broadcast(input[row * inputs + in]);
#pragma GCC unroll 4
      for (int v = 0; v < kTileVectors; ++v) {
        sums[row][v] = multiply_add(sums[row][v], value, load(weights + v * kLanes));
      }
    }
  }
#pragma GCC unroll 6
  for (int row = 0; row < kRowGroup; ++row) {
    float* output = product.output + (first_row + row) * product.outputs + first_column;
#pragma GCC unroll 4
    for (int v = 0; v < kTileVectors; ++v) store(sums[row][v], output + v * kLanes);
  }
}

template <typename Value>
void multiply(const Product<Value>& shared) {
  const Product<Value> product = shared;  // a copy, which the stores can't alias
  for (int column = 0; column < product.outputs; column += kTileVectors * kLanes) {
    for (int row = 0; row < product.rows; row += kRowGroup) multiply_tile(product, row, column);
  }
}

float dot(const float* a, const float* b, int count) {
  Floats sums{};
  for (int i = 0; i < count; i += kLanes) sums += load(a + i) * load(b + i);
  using Four = float __attribute__((vector_size(4 * sizeof(float))));
  Four fours[kLanes / 4], total{};
  memcpy(fours, &sums, sizeof sums);
  for (const Four& four : fours) total += four;
  return (total[0] + total[2]) + (total[1] + total[3]);
}

void quantise(const float* values, float scale, int count, Pair* pairs) {
  const auto rounded = [&](int i) {
    return int16_t(values[i] * scale + __builtin_copysignf(0.5f, values[i]));
  };
  for (int i = 0; i < count / 2; ++i) pairs[i] = {rounded(2 * i), rounded(2 * i + 1)};
}

void relu(const float* input, int count, float* output) {
  for (int i = 0; i < count; i += kLanes) {
    const Floats values = load(input + i);
    store(values < 0 ? Floats{} : values, output + i);
  }
}

void blend(const Half* const* rows, const float* weights, int row_count, int count, float* sums) {
  constexpr int kVectors = 4;  // independent sums, to hide the latency of each
  for (int i = 0; i < count; i += kVectors * kLanes) {
    Floats sum[kVectors] = {};
    for (int row = 0; row < row_count; ++row) {
      for (int v = 0; v < kVectors; ++v) sum[v] += weights[row] * load(rows[row] + i + v * kLanes);
    }
    for (int v = 0; v < kVectors; ++v) store(sum[v], sums + i + v * kLanes);
  }
}

void hide(const uint32_t* allowed, int count, float* scores) {
  Ints lane_bits{};
  for (int lane = 0; lane < kLanes; ++lane) lane_bits[lane] = 1 << lane;
  for (int first = 0; first < count; first += 32) {
    const uint32_t bits = allowed[first / 32];
    if (bits == ~0u) continue;
    for (int i = 0; i < 32; i += kLanes) {
      float* at = scores + first + i;
      store((lane_bits & int32_t(bits >> i)) != 0 ? load(at) : broadcast(kHidden), at);
    }
  }
}

float highest(const float* scores, int count) {
  constexpr int kVectors = 4;
  Floats tops[kVectors];
  for (Floats& top : tops) top = broadcast(kHidden);
  for (int i = 0; i < count; i += kVectors * kLanes) {
    for (int v = 0; v < kVectors; ++v) {
      const Floats values = load(scores + i + v * kLanes);
      tops[v] = values > tops[v] ? values : tops[v];
    }
  }
  for (int v = 1; v < kVectors; ++v) tops[0] = tops[v] > tops[0] ? tops[v] : tops[0];
  float top = kHidden;
  for (int lane = 0; lane < kLanes; ++lane) top = tops[0][lane] > top ? tops[0][lane] : top;
  return top;
}

int find_between(const float* scores, int count, float low, float high, uint16_t* found) {
  // Nearly every score is far away, which one comparison shows for 64.
  const float middle = (low + high) / 2, reach = high - low;
  int size = 0;
  for (int first = 0; first < count; first += 64) {
    Ints nearest = Ints{} + INT32_MAX;
    for (int i = 0; i < 64; i += kLanes) {
      const Ints distances = Ints(load(scores + first + i) - middle) & INT32_MAX;
      nearest = distances < nearest ? distances : nearest;
    }
    if (bits_of(nearest <= bit_cast<int32_t>(reach)) == 0) continue;

    uint64_t bits = 0;
    for (int i = 0; i < 64; i += kLanes) {
      const Floats values = load(scores + first + i);
      bits |= uint64_t{bits_of(values > low) & bits_of(values <= high)} << i;
    }
    for (; bits != 0; bits &= bits - 1) found[size++] = uint16_t(first + __builtin_ctzll(bits));
  }
  return size;
}

int count_above(const float* scores, int count, float threshold) {
  int above = 0;
  for (int i = 0; i < count; ++i) above += scores[i] > threshold;
  return above;
}

// The C library's logarithm and sine don't vectorise. These series are good to about 1e-6.
NW_INLINE float series_log(float value) {
  // value = 2^exponent * mantissa, with the mantissa between sqrt(1/2) and sqrt(2).
  const int32_t bits = bit_cast<int32_t>(value);
  const int32_t exponent = (bits - bit_cast<int32_t>(0.70710678f)) >> 23;
  const float mantissa = bit_cast<float>(bits - exponent * (1 << 23));
  const float x = (mantissa - 1) / (mantissa + 1), square = x * x;
  return float(exponent) * 0.69314718f +
         x * (2 + square * (2.0f / 3 + square * (2.0f / 5 + square * (2.0f / 7))));
}

// For angles within a quarter turn of zero.
NW_INLINE float series_sin(float turns) {
  const float x = kTwoPi * turns, square = x * x;
  return x *
         (1 + square * (-1.0f / 6 +
                        square * (1.0f / 120 + square * (-1.0f / 5040 +
                                                         square * (1.0f / 362880 +
                                                                   square * (-1.0f / 39916800))))));
}

void draw_normals(const NoiseStream noise, int first, int count, float* normals) {
  uint32_t bits[kMaxMutation / 2];
  for (int group = 0; group < count / NoiseStream::kGroupSize; ++group) {
    const RandomBits drawn = noise.group(first / NoiseStream::kGroupSize + group);
    for (int i = 0; i < 4; ++i) bits[4 * group + i] = drawn[i];
  }
  for (int pair = 0; pair < count / 2; ++pair) {
    const float radius = __builtin_sqrtf(-2 * series_log(radius_uniform(bits[pair])));
    const float angle = angle_in_turns(bits[pair]);
    const float complement = 0.25f - __builtin_fabsf(angle);
    normals[2 * pair] = radius * series_sin(complement);
    normals[2 * pair + 1] =
        radius * series_sin(__builtin_copysignf(0.25f - __builtin_fabsf(complement), angle));
  }
}

void mutate(const float* inherited, float keep, const float* normals, float sigma, int count,
            Half* genes) {
  float values[kMaxMutation];
  for (int i = 0; i < count; ++i) values[i] = saturate(keep * inherited[i] + sigma * normals[i]);
  for (int i = 0; i < count; i += kLanes) store(load(values + i), genes + i);
}

}  // namespace

const Kernels kKernels = {pack,        multiply<float>, multiply<Pair>, dot,     quantise,
                          relu,        blend,           hide,           highest, find_between,
                          count_above, draw_normals,    mutate};

}  // namespace neurowordle::cpu::NEUROWORDLE_SIMD
