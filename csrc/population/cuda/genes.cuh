// Genomes on the device, as kernels that go gene by gene see them: eight to a thread.
#pragma once

#include <cuda_fp16.h>

#include "common/cuda/runtime.cuh"
#include "common/half.hpp"
#include "common/random.hpp"

namespace neurowordle::cuda {

constexpr int kGenesPerThread = NoiseStream::kGroupSize;
using Genes = Vector<kGenesPerThread>;

enum class Overflow { kIsInfinite, kSaturates };

struct Slots {
  Half* genes;  // [slots, size]
  size_t size;

  NW_INLINE int groups() const { return int(size / kGenesPerThread); }

  // A constant number of groups `further` costs nothing.
  __device__ Genes load(int slot, int group, int further = 0) const {
    const auto pairs = bit_cast<Pairs>(__ldca(at(slot, group) + further));
    Genes values;
#pragma unroll
    for (int i = 0; i < kGenesPerThread; i += 2) {
      values[i] = __low2float(pairs[i / 2]);
      values[i + 1] = __high2float(pairs[i / 2]);
    }
    return values;
  }

  template <Overflow Large = Overflow::kIsInfinite>
  __device__ void store(const Genes& values, int slot, int group, int further = 0) const {
    Pairs pairs;
#pragma unroll
    for (int i = 0; i < kGenesPerThread; i += 2) {
      pairs[i / 2] = __floats2half2_rn(values[i], values[i + 1]);
      if constexpr (Large == Overflow::kSaturates) {
#if __CUDA_ARCH__ >= 800
        const __half2 largest = __float2half2_rn(kLargestHalf);
        pairs[i / 2] = __hmax2(__hmin2(pairs[i / 2], largest), __hneg2(largest));
#else
        pairs[i / 2] = __floats2half2_rn(saturate(values[i]), saturate(values[i + 1]));
#endif
      }
    }
    __stcg(at(slot, group) + further, bit_cast<uint4>(pairs));
  }

  __device__ Genes weighted_sum(const int32_t* slots, const float* weights, int count,
                                int group) const {
    Genes sums{};
#pragma unroll 4
    for (int row = 0; row < count; ++row) {
      const Genes values = load(slots[row], group);
      const float weight = weights[row];
#pragma unroll
      for (int i = 0; i < kGenesPerThread; ++i) sums[i] += weight * values[i];
    }
    return sums;
  }

 private:
  using Pairs = FixedArray<__half2, kGenesPerThread / 2>;

  __device__ uint4* at(int slot, int group) const {
    return reinterpret_cast<uint4*>(genes) + group + uint64_t(unsigned(slot)) * unsigned(groups());
  }
};

}  // namespace neurowordle::cuda
