// Sorts registers of bytes lane by lane, so that each lane's values rise from one register to the
// next. Part of kernels.cpp.
//
// Groups of 16 registers are sorted without touching memory, and then merged by a bitonic network.
// That takes about n log²(n) / 4 comparisons, where comparing every pair takes n² / 2.
#pragma once

#include "solver/simd.hpp"

namespace neurowordle::solver::NEUROWORDLE_SIMD {

constexpr int kSortedGroup = 16;

NW_INLINE void order(Bytes& low, Bytes& high) {
  const Bytes least = min(low, high);
#if defined(NEUROWORDLE_SIMD_avx512)
  // Only one port takes a minimum or a maximum of this width, but two take a three-way xor.
  high = Bytes(_mm512_ternarylogic_epi32(__m512i(low), __m512i(high), __m512i(least), 0x96));
#else
  high = max(low, high);
#endif
  low = least;
}

// Batcher's odd-even merge sort, as a list of the places to compare.
struct SortingNetwork {
  int count = 0;
  int places[63][2] = {};

  consteval SortingNetwork() {
    for (int run = 1; run < kSortedGroup; run *= 2) {
      for (int gap = run; gap > 0; gap /= 2) {
        for (int first = gap % run; first + gap < kSortedGroup; first += 2 * gap) {
          for (int low = first; low < first + gap && low + gap < kSortedGroup; ++low) {
            if (low / (2 * run) != (low + gap) / (2 * run)) continue;
            places[count][0] = low;
            places[count++][1] = low + gap;
          }
        }
      }
    }
  }
};

// Writes value_at(0) to value_at(15) in order.
template <typename ValueAt>
NW_INLINE void sort_group(const ValueAt& value_at, Bytes* sorted) {
  constexpr SortingNetwork kNetwork;
  Bytes held[kSortedGroup];
#pragma GCC unroll 16
  for (int i = 0; i < kSortedGroup; ++i) held[i] = value_at(i);
#pragma GCC unroll 63
  for (int i = 0; i < kNetwork.count; ++i) {
    order(held[kNetwork.places[i][0]], held[kNetwork.places[i][1]]);
  }
#pragma GCC unroll 16
  for (int i = 0; i < kSortedGroup; ++i) sorted[i] = held[i];
}

// The last four steps of a bitonic merge.
NW_INLINE void merge_within_group(Bytes* values) {
  Bytes held[kSortedGroup];
#pragma GCC unroll 16
  for (int i = 0; i < kSortedGroup; ++i) held[i] = values[i];
#pragma GCC unroll 4
  for (int step = 3; step >= 0; --step) {
#pragma GCC unroll 16
    for (int i = 0; i < kSortedGroup; ++i) {
      if (!(i >> step & 1)) order(held[i], held[i | 1 << step]);
    }
  }
#pragma GCC unroll 16
  for (int i = 0; i < kSortedGroup; ++i) values[i] = held[i];
}

// Merges sorted groups into one run. Places from `count` on act as if they held the highest value,
// so the comparisons that would reach them are left out.
NW_INLINE void merge_groups(Bytes* values, int count) {
  for (int run = kSortedGroup; run < count; run *= 2) {
    for (int middle = run; middle < count; middle += 2 * run) {
      const int end = middle + run < count ? middle + run : count;
      for (int high = middle; high < end; ++high)
        order(values[2 * middle - 1 - high], values[high]);
      for (int gap = run / 2; gap >= kSortedGroup; gap /= 2) {
        for (int first = middle - run; first + gap < end; first += kSortedGroup) {
          if (first & gap) continue;
          for (int i = first; i < first + kSortedGroup; ++i) order(values[i], values[i + gap]);
        }
      }
      for (int first = middle - run; first < end; first += kSortedGroup) {
        merge_within_group(values + first);
      }
    }
  }
}

}  // namespace neurowordle::solver::NEUROWORDLE_SIMD
