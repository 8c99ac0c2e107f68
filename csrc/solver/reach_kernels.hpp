// The reach of a register of guesses, by five methods. Part of kernels.cpp.
//
// Each is a type with `of(patterns, column, beaten)`, which may give up, with results of at most
// `beaten`, once no lane can get above that.
#pragma once

#include "solver/pattern_lanes.hpp"
#include "solver/sorting_lanes.hpp"

namespace neurowordle::solver::NEUROWORDLE_SIMD {

// Without weights, the kernels' reaches fit a byte.
struct SmallReaches {
  Bytes lanes{};

  NW_INLINE void write(Reach* reaches) const {
    uint8_t bytes[kLanes];
    store(lanes, bytes);
    for (int lane = 0; lane < kLanes; ++lane) reaches[lane] = bytes[lane];
  }
  NW_INLINE Reach highest(Reach at_least) const {
    while (lanes_above(lanes, broadcast(at_least))) ++at_least;
    return at_least;
  }
};

struct WeightedReaches {
  Reach lanes[kLanes] = {};

  NW_INLINE void write(Reach* reaches) const { memcpy(reaches, lanes, sizeof lanes); }
  NW_INLINE Reach highest(Reach at_least) const {
    for (const Reach reach : lanes) at_least = reach > at_least ? reach : at_least;
    return at_least;
  }

  // A guess that may be the answer gains its own weight.
  NW_INLINE void add_wins(const PatternRows& patterns, int column) {
    if (column > patterns.rows[patterns.count - 1]) return;
    for (int candidate = 0; candidate < patterns.count; ++candidate) {
      const int row = patterns.rows[candidate];
      if (unsigned(row - column) < kLanes) lanes[row - column] += patterns.weights[row];
    }
  }
};

// Calls visit(candidate, patterns, is_new), with is_new 1 in the lanes where the candidate differs
// from all before it. Stops early, and returns false, if hopeless(next candidate).
template <int Planes, typename Visit, typename Hopeless>
NW_INLINE bool visit_new_patterns(const PatternRows& patterns, int column, const Visit& visit,
                                  const Hopeless& hopeless) {
  constexpr int kTile = 4;  // candidates that share one load of an earlier candidate
  using Lanes = PatternLanes<Planes>;
  Lanes earlier[kMostInPairs<Planes>];
  int next = 0;
  for (; next < patterns.count % kTile; ++next) {
    const Lanes own = earlier[next] = Lanes::of(patterns, next, column);
    Bytes is_new = broadcast(1);
    for (int before = 0; before < next; ++before) {
      is_new = min(is_new, own.difference(earlier[before]));
    }
    visit(next, own, is_new);
  }
  for (; next < patterns.count; next += kTile) {
    if (hopeless(next)) return false;
    Lanes tile[kTile];
    Bytes is_new[kTile];
#pragma GCC unroll 4
    for (int i = 0; i < kTile; ++i) {
      tile[i] = earlier[next + i] = Lanes::of(patterns, next + i, column);
      is_new[i] = broadcast(1);
      for (int before = 0; before < i; ++before) {
        is_new[i] = min(is_new[i], tile[i].difference(tile[before]));
      }
    }
    for (int before = 0; before < next; ++before) {
#pragma GCC unroll 4
      for (int i = 0; i < kTile; ++i) {
        is_new[i] = min(is_new[i], tile[i].difference(earlier[before]));
      }
    }
#pragma GCC unroll 4
    for (int i = 0; i < kTile; ++i) visit(next + i, tile[i], is_new[i]);
  }
  return true;
}

// Counts the candidates that differ from all before them.
template <int Planes>
struct ByPairs {
  NW_INLINE static SmallReaches of(const PatternRows& patterns, int column, Reach beaten) {
    Bytes distinct{}, lowest = broadcast(1);
    const auto count = [&](int, const PatternLanes<Planes>& own, Bytes is_new) {
      distinct += is_new;
      lowest = min(lowest, own.difference({}));
    };
    const auto hopeless = [&](int next) {
      const int needed = beaten - (patterns.count - next) - 1;
      return needed > 0 && !lanes_above(distinct, broadcast(needed));
    };
    if (!visit_new_patterns<Planes>(patterns, column, count, hopeless)) return {};
    return {count_equal(distinct, lowest, Bytes{})};
  }
};

// Sorts the patterns, and counts those that differ from the one before. For one plane.
struct BySorting {
  static constexpr int kFewest = 22, kMost = 512;  // candidates; set by timing

  NW_INLINE static SmallReaches of(const PatternRows& patterns, int column, Reach) {
    Bytes sorted[kMost];
    const int last = patterns.count - 1, padded = round_up(patterns.count, kSortedGroup);
    int first = 0;
    do {
      const auto pattern_at = [&](int i) {  // the padding repeats the last candidate
        const uint8_t* const row = row_of(patterns, first + i < last ? first + i : last) + column;
        __builtin_prefetch(row + 2 * kBlock, 0, 2);
        return load(row);
      };
      sort_group(pattern_at, sorted + first);
    } while ((first += kSortedGroup) < padded);
    merge_groups(sorted, padded);
    Bytes reach = count_equal(broadcast(1), sorted[0], Bytes{});  // all green counts twice
    for (int i = 1; i < padded; ++i) reach += min(sorted[i] ^ sorted[i - 1], broadcast(1));
    return {reach};
  }
};

// Each lane has a set of 256 bits, spread over 8 × 4 registers. A pattern's lowest three bits pick
// a bit of a byte, the next two one of the 4, and the rest one of the 8. For one plane.
struct ByBits {
  NW_INLINE static SmallReaches of(const PatternRows& patterns, int column, Reach) {
    constexpr int kAtOnce = 3;  // candidates that share one load and store of the set
    Bytes seen[8][4] = {};
    for (int first = 0; first < patterns.count; first += kAtOnce) {
      Bytes bit_in[kAtOnce][4], highest_bits[kAtOnce];
#pragma GCC unroll 3
      for (int i = 0; i < kAtOnce; ++i) {
        const int candidate = first + i < patterns.count ? first + i : first;
        const Bytes pattern = load(row_of(patterns, candidate) + column);
        prefetch_ahead(patterns, candidate, column);
        Bytes bit = (pattern & 1) + 1;
        bit = (pattern & 2) != 0 ? bit << 2 : bit;
        bit = (pattern & 4) != 0 ? bit << 4 : bit;
        for (int low = 0; low < 4; ++low) {
          bit_in[i][low] = (pattern & 24) == broadcast(8 * low) ? bit : Bytes{};
        }
        highest_bits[i] = pattern & 224;
      }
      for (int high = 0; high < 8; ++high) {
        for (int i = 0; i < kAtOnce; ++i) {
          const Bytes matches = Bytes(highest_bits[i] == broadcast(32 * high));
          for (int low = 0; low < 4; ++low) seen[high][low] |= matches & bit_in[i][low];
        }
      }
    }
    Bytes reach = seen[0][0] & 1;  // all green
    for (const auto& part : seen) {
      for (const Bytes bits : part) reach += count_bits(bits);
    }
    return {reach};
  }
};

// The candidates come heaviest first, so one that is new is the heaviest of its bucket.
template <int Planes>
struct WeightedByPairs {
  NW_INLINE static WeightedReaches of(const PatternRows& patterns, int column, Reach beaten) {
    Ints sums[4] = {};  // lane 4 i + k is sums[k][i]
    // The most that a lane can still gain, with a win if a candidate may be among these guesses.
    Reach left = column > patterns.rows[patterns.count - 1] ? 0 : patterns.weights[*patterns.rows];
    for (int i = 0; i < patterns.count; ++i) left += patterns.weights[patterns.rows[i]];

    const auto add = [&](int candidate, const PatternLanes<Planes>&, Bytes is_new) {
      const Weight weight = patterns.weights[patterns.rows[candidate]];
      left -= weight;
#pragma GCC unroll 4
      for (int k = 0; k < 4; ++k) {
        sums[k] = (Ints(is_new) & 1 << 8 * k) != 0 ? sums[k] + weight : sums[k];
      }
    };
    const auto hopeless = [&](int) {
      if (left > beaten) return false;
      Ints highest = sums[0];
      for (int k = 1; k < 4; ++k) highest = sums[k] > highest ? sums[k] : highest;
      return !lanes_above(highest, Ints{} + (beaten - left));
    };
    WeightedReaches reaches;
    if (!visit_new_patterns<Planes>(patterns, column, add, hopeless) || hopeless(0)) return reaches;
    for (int lane = 0; lane < kLanes; ++lane) reaches.lanes[lane] = sums[lane % 4][lane / 4];
    reaches.add_wins(patterns, column);
    return reaches;
  }
};

// Writes each weight into its bucket, lightest first, so that the heaviest stays. For one plane.
struct WeightedByTable {
  NW_INLINE static WeightedReaches of(const PatternRows& patterns, int column, Reach) {
    Weight heaviest[kPatternCount][kLanes] = {};
    for (int candidate = patterns.count - 1; candidate >= 0; --candidate) {
      const uint8_t* const row = row_of(patterns, candidate) + column;
      const Weight weight = patterns.weights[patterns.rows[candidate]];
      __builtin_prefetch(row + kBlock);
#pragma GCC unroll 8
      for (int lane = 0; lane < kLanes; ++lane) heaviest[row[lane]][lane] = weight;
    }
    WeightedReaches reaches;
    for (const auto& bucket : heaviest) {
      for (int lane = 0; lane < kLanes; ++lane) reaches.lanes[lane] += bucket[lane];
    }
    reaches.add_wins(patterns, column);
    return reaches;
  }
};

constexpr int kFewestClashesToSort = 6;  // set by timing

// Calls use(method) with the method that suits the candidates, if no reach up to `beaten` matters.
template <typename Use>
NW_INLINE auto with_reach_method(const PatternRows& patterns, Reach beaten, const Use& use) {
  const bool few = patterns.count <= kMostInPairs<1>;
  if (!patterns.weights) {
    if (patterns.planes > 1) return patterns.planes == 2 ? use(ByPairs<2>{}) : use(ByPairs<3>{});
    const bool gives_up_soon = few && beaten + kFewestClashesToSort > patterns.count;
    if (patterns.count < BySorting::kFewest || gives_up_soon) return use(ByPairs<1>{});
    return patterns.count <= BySorting::kMost ? use(BySorting{}) : use(ByBits{});
  }
  if (patterns.planes == 1) return few ? use(WeightedByPairs<1>{}) : use(WeightedByTable{});
  return patterns.planes == 2 ? use(WeightedByPairs<2>{}) : use(WeightedByPairs<3>{});
}

}  // namespace neurowordle::solver::NEUROWORDLE_SIMD
