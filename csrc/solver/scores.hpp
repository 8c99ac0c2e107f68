// What each one-step heuristic thinks of every guess.
#pragma once

#include "solver/position.hpp"

namespace neurowordle::solver {

enum class Measure { kMinimax, kLetters, kWeighted, kBuckets, kEntropy };

// What a tile is worth to kWeighted.
struct Points {
  int grey = 0;
  int yellow = 4;
  int green = 10;
};

// A penalty for each column of the table. Lower is better, and penalties are integers so that ties
// are exact.
std::vector<int64_t> penalties(const Position& position, Measure measure, const Points& points,
                               int threads);

// How much entropy one unit of its penalty stands for.
double bits_per_penalty(const Position& position);

// The figure that people know: a bucket's size, pairs, points, buckets or bits. An answer counts as
// its weight over the mean weight.
double score_of(int64_t penalty, Measure measure, const Position& position);

}  // namespace neurowordle::solver
