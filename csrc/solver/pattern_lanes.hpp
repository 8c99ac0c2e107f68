// What the kernels share: the patterns of one candidate against a register of guesses.
#pragma once

#include "solver/kernels.hpp"
#include "solver/simd.hpp"

namespace neurowordle::solver::NEUROWORDLE_SIMD {

// Up to this many candidates are compared in pairs, which needs no scatter. More would make too
// many pairs, so they go into a table by pattern.
template <int Planes>
constexpr int kMostInPairs = Planes == 1 ? 96 : kMostWithSeveralPlanes;

template <int Planes = 1>
NW_INLINE const uint8_t* row_of(const PatternRows& patterns, int candidate) {
  return patterns.table + size_t(patterns.rows[candidate]) * Planes * patterns.width;
}

NW_INLINE void prefetch_ahead(const PatternRows& patterns, int candidate, int column) {
  constexpr int kAhead = 8;
  if (candidate + kAhead < patterns.count) {
    __builtin_prefetch(row_of(patterns, candidate + kAhead) + column);
  }
}

template <int Planes>
struct PatternLanes {
  Bytes planes[Planes];

  NW_INLINE static PatternLanes of(const PatternRows& patterns, int candidate, int column) {
    PatternLanes lanes;
    const uint8_t* const row = row_of<Planes>(patterns, candidate) + column;
    for (int plane = 0; plane < Planes; ++plane) {
      lanes.planes[plane] = load(row + plane * patterns.width);
    }
    return lanes;
  }

  // Zero in the lanes where the two patterns are equal.
  NW_INLINE Bytes difference(const PatternLanes& other) const {
    Bytes bits = planes[0] ^ other.planes[0];
    for (int plane = 1; plane < Planes; ++plane) bits |= planes[plane] ^ other.planes[plane];
    return bits;
  }

  // Adds one in the lanes where the two patterns are equal.
  NW_INLINE Bytes count_if_equal(Bytes counts, const PatternLanes& other) const {
    return Planes == 1 ? count_equal(counts, planes[0], other.planes[0])
                       : count_equal(counts, difference(other), Bytes{});
  }
};

}  // namespace neurowordle::solver::NEUROWORDLE_SIMD
