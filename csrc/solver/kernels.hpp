// The solvers' loops that are compiled once for each SIMD level, and chosen at run time.
// All arithmetic is on integers, so every level gives the same results.
#pragma once

#include <cstddef>

#include "solver/features.hpp"

namespace neurowordle::solver {

using Index = uint16_t;  // of a word in a lexicon, or of a row or a column in a table

// How likely an answer is: 1 in a game without weights. A game's weights sum to less than 2^30.
using Weight = int32_t;
// A guess's reach is the sum of the highest weight in each of its buckets, plus its own weight if
// it may be the answer. Without weights, that is its number of buckets, plus one or nothing.
using Reach = int32_t;

// A lane is a guess. Lists of guesses are padded to whole blocks, which suit the widest registers.
constexpr int kBlock = 64;

// A byte holds five tiles. The pattern of a longer word is spread over several planes of bytes.
constexpr int kTilesPerPlane = 5;
NW_INLINE constexpr int planes_for(int length) { return ceil_div(length, kTilesPerPlane); }

// With several planes, the kernels that group candidates take at most this many of them.
constexpr int kMostWithSeveralPlanes = 250;

struct GuessLetters {
  const Letter* letters;  // [length, width]
  int width;
  int length = kWordLength;
};

// Some rows of a table of patterns: one for each candidate.
struct PatternRows {
  const uint8_t* table;  // [any, planes, width]
  int width;
  const Index* rows;
  int count;
  int planes = 1;
  // One for each row of the table, or null. With weights, `rows` must rise, their weights must not,
  // and a candidate's row must also be its column.
  const Weight* weights = nullptr;
  // For each block, a reach that no column from that block on exceeds; or null.
  const Reach* ceilings = nullptr;
};

// `first` and `last` are columns, and multiples of kBlock. Results are indexed by column.
struct Kernels {
  // Writes patterns[plane, column].
  void (*feedback)(GuessLetters guesses, const Letter* answer, uint8_t* patterns);

  // Lists the columns that meet all the demands, padding included, and returns how many.
  int (*find_legal)(GuessLetters guesses, const Demand* demands, int count, Index* columns);

  // A reach that is below `needed` may be written as 0.
  void (*reach)(PatternRows patterns, int first, int last, Reach needed, Reach* reaches);
  // The highest reach, or any that is at least `ceiling`, or `floor` if that is more.
  Reach (*highest_reach)(PatternRows patterns, Reach floor, Reach ceiling);
  Reach (*highest)(const Reach* reaches, int width);
  // Lists the columns whose reach is at least `needed`, padding included, and returns how many.
  int (*find_contenders)(const Reach* reaches, int width, Reach needed, Index* columns);

  // These three take no account of weights.
  void (*largest_bucket)(PatternRows patterns, int first, int last, int64_t* sizes);
  // Sums steps[i] over the members of each bucket, where a member is the i-th of its bucket.
  void (*sum_steps)(PatternRows patterns, const int64_t* steps, int first, int last, int64_t* sums);
  // Sums terms[size] over all 243 buckets, which is quicker if the candidates are many. For one
  // plane.
  void (*sum_by_size)(PatternRows patterns, const int64_t* terms, int first, int last,
                      int64_t* sums);

  // The most distinct (position, letter) pairs in a bucket, leaving out the guess's own and those
  // at the positions in `closed`. shared[i, j] has a bit for each position at which two candidates
  // agree. For one plane and at most kMostWithSeveralPlanes candidates, with under 256 such pairs.
  // A candidate's row must also be its column.
  void (*most_letters)(PatternRows patterns, GuessLetters guesses, const uint8_t* shared,
                       int closed, int first, int last, int64_t* counts);
  // The most bits that are set in any of the sets[count, parts] and not in `left_out`[parts].
  int (*most_bits)(const uint64_t* sets, int count, int parts, const uint64_t* left_out);
};

namespace avx512 {
extern const Kernels kKernels;
}
namespace avx2 {
extern const Kernels kKernels;
}
namespace portable {
extern const Kernels kKernels;
}

}  // namespace neurowordle::solver
