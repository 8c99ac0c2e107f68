#include "solver/scores.hpp"

#include <algorithm>
#include <cmath>

#include "solver/grouping.hpp"

namespace neurowordle::solver {
namespace {

constexpr double kBit = double(int64_t(1) << 40);  // in fixed point

// Entropy falls as the sum of n log n over the buckets rises. These are that term's steps from n to
// n + 1. A logarithm is the sum of its prime factors', so entropies that are equal stay equal.
const std::vector<int64_t>& entropy_steps() {
  static const std::vector<int64_t> steps = [] {
    std::vector<int64_t> logs(kMaxWords + 1), steps(kMaxWords);
    for (int n = 2; n <= kMaxWords; ++n) {
      if (logs[n] == 0) logs[n] = std::llround(kBit * std::log2(n));
      for (int m = 2; m <= n && m * n <= kMaxWords; ++m) logs[m * n] = logs[m] + logs[n];
      steps[n - 1] = n * logs[n] - (n - 1) * logs[n - 1];
    }
    return steps;
  }();
  return steps;
}

// A green is a shared placed letter, and a green or a yellow is a shared count. So the points add
// up feature by feature, and no pattern is needed.
void weigh(const Position& position, const Points& points, int64_t* penalties) {
  const PatternTable& table = *position.table;
  int64_t worth[kFeatureCount] = {};
  for (const int row : position.rows) {
    for (const Feature feature : table.features(row)) {
      const int64_t gain = feature.is_placed() ? int64_t(points.green) - points.yellow
                                               : int64_t(points.yellow) - points.grey;
      worth[feature.index] += gain * table.weight(row);
    }
  }
  const int64_t all_grey = int64_t(points.grey) * table.lexicon().length() * position.weight();
  for (int column = 0; column < table.columns(); ++column) {
    int64_t sum = all_grey;
    for (const Feature feature : table.features(column)) sum += worth[feature.index];
    penalties[column] = -sum;
  }
}

// Writes score(column, the weight of each bucket). The bucket that wins comes with its weight too.
template <typename Score>
void score_bucket_weights(const Position& position, int first, int last, int64_t* penalties,
                          const Score& score) {
  std::vector<Weight> weights, sums;
  for (const int row : position.rows) weights.push_back(position.table->weight(row));
  for_each_grouping(position, first, last, [&](int column, const Grouping& grouping) {
    sums.assign(grouping.buckets, 0);
    for (size_t i = 0; i < weights.size(); ++i) sums[grouping.bucket_of[i]] += weights[i];
    penalties[column] = score(column, sums);
  });
}

void heaviest_bucket(const Position& position, int first, int last, int64_t* penalties) {
  const PatternTable& table = *position.table;
  if (suits_kernels(position) && !table.is_weighted()) {
    return table.kernels().largest_bucket(position.patterns(), first, last, penalties);
  }
  score_bucket_weights(position, first, last, penalties, [&](int column, std::span<Weight> sums) {
    // A win leaves nothing to find, however likely it is.
    if (position.is_candidate(column)) *std::ranges::find(sums, table.weight(column)) = 0;
    return std::ranges::max(sums);
  });
}

// The sum of w log w over the buckets, where w is a size, or with weights a share of the total.
void entropy_terms(const Position& position, int first, int last, int64_t* penalties) {
  const PatternTable& table = *position.table;
  const std::vector<int64_t>& steps = entropy_steps();
  const bool are_many = table.planes() == 1 && position.size() > kPatternCount;
  if (suits_kernels(position) && !table.is_weighted() && !are_many) {
    return table.kernels().sum_steps(position.patterns(), steps.data(), first, last, penalties);
  }
  std::vector<int64_t> by_size(position.size() + 1);
  for (int size = 0; size < position.size(); ++size)
    by_size[size + 1] = by_size[size] + steps[size];
  if (are_many && !table.is_weighted()) {
    return table.kernels().sum_by_size(position.patterns(), by_size.data(), first, last, penalties);
  }
  const double per_weight = 1 / double(position.weight());
  score_bucket_weights(position, first, last, penalties, [&](int, std::span<Weight> sums) {
    int64_t total = 0;
    for (const Weight sum : sums) {
      const double share = sum * per_weight;
      total += table.is_weighted() ? int64_t(kBit * share * std::log2(share)) : by_size[sum];
    }
    return total;
  });
}

constexpr int kSmallSetParts = 4;

// Calls visit(column, sets, count) with the union of the candidates' sets for each pattern. For one
// plane, and sets of kSmallSetParts.
template <typename Visit>
void unite_by_pattern(const Position& position, int first, int last, const uint64_t* sets,
                      const Visit& visit) {
  constexpr int kColumns = 8;  // whose unions about fit the first-level cache together
  const PatternRows patterns = position.patterns();
  for (int column = first; column < last; column += kColumns) {
    uint64_t unions[kColumns][kPatternCount * kSmallSetParts] = {};
    for (int i = 0; i < patterns.count; ++i) {
      const uint8_t* const row =
          patterns.table + size_t(patterns.rows[i]) * patterns.width + column;
      __builtin_prefetch(row + kBlock, 0, 2);
      uint64_t own[kSmallSetParts];
      std::copy_n(sets + i * kSmallSetParts, kSmallSetParts, own);
      for (int k = 0; k < kColumns; ++k) {
        uint64_t* const set = unions[k] + row[k] * kSmallSetParts;
        for (int part = 0; part < kSmallSetParts; ++part) set[part] |= own[part];
      }
    }
    for (int k = 0; k < kColumns; ++k) visit(column + k, unions[k], kPatternCount);
  }
}

void most_letters_by_pairs(const Position& position, int first, int last, int64_t* penalties) {
  const PatternTable& table = *position.table;
  std::vector<uint8_t> shared;
  for (const int row : position.rows) {
    for (const int other : position.rows) {
      int bits = 0;
      for (int p = 0; p < table.lexicon().length(); ++p) {
        bits |= (table.features(row)[p] == table.features(other)[p]) << p;
      }
      shared.push_back(uint8_t(bits));
    }
  }
  table.kernels().most_letters(position.patterns(), table.letters(), shared.data(), position.greens,
                               first, last, penalties);
}

// The most distinct (position, letter) pairs in a bucket, leaving out those of every guess so far.
// An earlier guess shares a pair with a candidate only where it was green.
void most_letters(const Position& position, int first, int last, int64_t* penalties) {
  const PatternTable& table = *position.table;
  const int length = table.lexicon().length();
  std::vector<int> bit_of(length * kMostLetters, -1);  // for the pairs that count
  int pairs = 0;
  for (const int row : position.rows) {
    for (const Feature pair : table.features(row).first(length)) {
      const bool counts = !(position.greens >> pair.position() & 1);
      if (counts && bit_of[pair.index] < 0) bit_of[pair.index] = pairs++;
    }
  }
  const bool is_small = table.planes() == 1 && pairs < 256;
  if (is_small && position.size() <= kMostWithSeveralPlanes) {
    return most_letters_by_pairs(position, first, last, penalties);
  }

  const int parts = is_small ? kSmallSetParts : pairs / 64 + 1;
  const auto add_pairs = [&](int column, uint64_t* set) {
    for (const Feature pair : table.features(column).first(length)) {
      const int bit = bit_of[pair.index];
      set[std::max(bit, 0) / 64] |= uint64_t(bit >= 0) << (bit & 63);
    }
  };
  const size_t n = position.size();
  std::vector<uint64_t> words(n * parts), buckets(n * parts);
  for (size_t i = 0; i < n; ++i) add_pairs(position.rows[i], &words[i * parts]);

  const auto score = [&](int column, const uint64_t* sets, int count) {
    if (column >= table.columns()) return;
    uint64_t own[kLongestWord + 1] = {};
    add_pairs(column, own);
    penalties[column] = table.kernels().most_bits(sets, count, parts, own);
  };
  if (is_small) return unite_by_pattern(position, first, last, words.data(), score);

  for_each_grouping(position, first, last, [&](int column, const Grouping& grouping) {
    std::fill_n(buckets.begin(), grouping.buckets * parts, 0);
    for (int part = 0; part < parts; ++part) {
      for (size_t i = 0; i < n; ++i) {
        buckets[grouping.bucket_of[i] * parts + part] |= words[i * parts + part];
      }
    }
    score(column, buckets.data(), grouping.buckets);
  });
}

}  // namespace

std::vector<int64_t> penalties(const Position& position, Measure measure, const Points& points,
                               int threads) {
  const PatternTable& table = *position.table;
  std::vector<int64_t> penalties(table.width());
  const auto in_parts = [&](const auto& score) {
    in_column_ranges(table, threads,
                     [&](int first, int last) { score(position, first, last, penalties.data()); });
  };

  switch (measure) {
    case Measure::kMinimax:
      in_parts(heaviest_bucket);
      break;
    case Measure::kLetters:
      in_parts(most_letters);
      break;
    case Measure::kWeighted:
      weigh(position, points, penalties.data());
      break;
    case Measure::kBuckets:
      std::ranges::transform(position.reaches(0, threads), penalties.begin(), std::negate{});
      // Without weights, the rule for ties says whether the chance to win now counts.
      for (const int row : position.rows) penalties[row] += !table.is_weighted();
      break;
    case Measure::kEntropy:
      in_parts(entropy_terms);
      break;
  }
  penalties.resize(table.columns());
  return penalties;
}

double bits_per_penalty(const Position& position) {
  return 1 / kBit / (position.table->is_weighted() ? 1 : position.size());
}

double score_of(int64_t penalty, Measure measure, const Position& position) {
  const Lexicon& lexicon = position.table->lexicon();
  const int n = position.size();
  switch (measure) {
    case Measure::kEntropy:
      if (lexicon.is_weighted()) return double(-penalty) / kBit;
      return std::max(0.0, std::log2(n) - double(penalty) / kBit / n);
    case Measure::kLetters:
      return double(penalty);
    case Measure::kMinimax:
      return double(penalty) / lexicon.mean_weight();
    default:
      return double(-penalty) / lexicon.mean_weight();
  }
}

}  // namespace neurowordle::solver
