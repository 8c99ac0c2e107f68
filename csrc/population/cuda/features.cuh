// The encoder's input for 16 turns, made in registers: model/turn_features.hpp, and one more column
// that is always 1, which adds the biases.
#pragma once

#include "model/turn_features.hpp"
#include "population/cuda/fragment.cuh"

namespace neurowordle::cuda {

class Features {
 public:
  // The turns of the lane's two rows.
  __device__ __forceinline__ Features(const Turn upper_row, const Turn lower_row) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const FixedArray<int, kHotFeatures> hot = hot_features(half ? lower_row : upper_row);
#pragma unroll
      for (int i = 0; i <= kHotFeatures; ++i) {
        const int column = (i < kHotFeatures ? hot[i] : kTurnFeatures) - 2 * lane_in_quad();
        hot_[half][i] = as_halves(column, column);
      }
    }
  }

  //   for (column : tile) row[column] = any of the hot features == column;
  //
  // One comparison makes two columns, and a feature is compared only with those that it can be.
  __device__ __forceinline__ Fragment tile(int tile) const {
    const FixedArray<int, kHotFeatures> lowest = hot_features(Turn{});
    return Fragment::of([&](int half, int group) {
      const int first = tile * kTile + 8 * group;
      uint32_t pair = 0;
#pragma unroll
      for (int i = 0; i <= kHotFeatures; ++i) {
        const int start = i < kHotFeatures ? lowest[i] : kTurnFeatures;
        const int count = i < kWordLength ? kAlphabetSize : i < kHotFeatures ? kTileColours : 1;
        if (start < first + 8 && start + count > first) {
          pair |= bit_cast<uint32_t>(__heq2(hot_[half][i], as_halves(first, first + 1)));
        }
      }
      return pair;
    });
  }

 private:
  // Two small numbers as the bits of two ordinary halves, which are equal if the numbers are.
  __device__ static __half2 as_halves(int low, int high) {
    return bit_cast<__half2>(0x40004000 + low + high * 0x10000);
  }

  __half2 hot_[2][kHotFeatures + 1];  // counted from the lane's first column
};

}  // namespace neurowordle::cuda
