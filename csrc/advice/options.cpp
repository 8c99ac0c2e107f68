#include "advice/options.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "solver/grouping.hpp"

namespace neurowordle::advice {
namespace {

using solver::kBlock;
using solver::Reach;

constexpr int kRanks = 256;         // later members of a bucket are estimated as the last of these
constexpr int kLightShare = 8;      // a candidate below this share of the heaviest weight is light
constexpr int kRowsWithLight = 20;  // a scan takes light candidates only to fill so many rows
constexpr int kRowsInPairs = 96;    // past these, a scan's time is linear in the rows
constexpr double kMostRisk = 100;   // the highest loss price that a rough risk is multiplied by

// The guesses that a bucket's member adds to the bucket's cost, by its rank in weight.
const std::array<double, kRanks> kAddedGuesses = [] {
  std::array<double, kRanks> guesses{1};
  for (int rank = 1; rank < kRanks; ++rank) guesses[rank] = 2 + 0.15 * std::log2(rank);
  return guesses;
}();

// Roughly how likely that member is to be lost, with two or more turns for its bucket.
double risk_of_loss(int rank, int turns) {
  if (rank < 2 || turns > 3) return 0;
  return (rank - 1) / (rank + (turns == 2 ? 12.0 : 1500.0));
}

}  // namespace

std::vector<Option> options_of(const Position& position, std::span<const int> columns,
                               Cost loss_price, Work& work) {
  const solver::PatternTable& table = *position.table;
  const int count = position.size(), turns_after = position.turns - 1;
  work.spend(300 + int64_t(columns.size()) * (80 + 9 * count));

  const double risk_price = std::min(double(loss_price), kMostRisk);
  std::array<double, kRanks> added;
  for (int rank = 0; rank < std::min(count, kRanks); ++rank) {
    added[rank] = kAddedGuesses[rank] + risk_price * risk_of_loss(rank, turns_after);
  }

  const Cost total = position.weight();
  std::vector<Option> options;
  options.reserve(columns.size());
  std::vector<Pattern> patterns(count);
  std::vector<int> sizes(count);
  for (const int column : columns) {
    for (int at = 0; at < count; ++at) patterns[at] = table.pattern(position.rows[at], column);
    const auto [bucket_of, buckets] = solver::group(patterns, table.lexicon().length());
    if (buckets == 1 && patterns[0] != kAllGreen) continue;

    std::fill_n(sizes.begin(), buckets, 0);
    Cost first = 0, later = 0;  // the weight of the buckets' heaviest members, and of their others
    double estimate = double(total);
    uint64_t partition = 0;
    int largest = 0;
    for (int at = 0; at < count; ++at) {
      const bool wins = patterns[at] == kAllGreen;
      partition = mixed(partition, wins ? count : bucket_of[at]);
      if (wins) continue;
      const int rank = sizes[bucket_of[at]]++;
      const Cost weight = table.weight(position.rows[at]);
      first += rank == 0 ? weight : 0;
      later += rank == 0 ? 0 : weight;
      estimate += double(weight) * added[std::min(rank, kRanks - 1)];
      largest = std::max(largest, rank + 1);
    }
    const Cost lost = turns_after == 0 ? first + later : turns_after == 1 ? later : 0;
    const Cost cost = total + first + later * (turns_after == 0 ? 1 : 2) + lost * loss_price;
    const bool is_settled = turns_after <= 1 || largest <= 2;
    options.push_back(
        {column, {cost, lost}, is_settled, is_settled ? double(cost) : estimate, partition});
  }
  // Among equals the likelier word comes first, since it is also the more familiar one.
  std::ranges::sort(options, {}, [&](const Option& option) {
    const int id = table.id(option.column);
    return std::tuple(option.estimate, id < table.lexicon().first_answer(), id);
  });
  return options;
}

int64_t work_of_scan(const Position& position) {
  const int64_t blocks = position.table->width() / kBlock, rows = position.size();
  const int64_t in_row = rows > kRowsInPairs && position.table->is_weighted()
                             ? 80
                             : 8 + std::min<int64_t>(rows, kRowsInPairs) / 3;
  return 500 + blocks * position.table->planes() * (40 + rows * in_row);
}

std::vector<int> promising_columns(const Position& position, int count, Work& work) {
  const solver::PatternTable& table = *position.table;
  const auto is_heavy = [&](int row) {
    return Cost(table.weight(row)) * kLightShare > position.heaviest();
  };
  const int heavy =
      int(std::ranges::partition_point(position.rows, is_heavy) - position.rows.begin());
  Position scanned = position;
  scanned.rows = position.rows.first(std::max(heavy, std::min(position.size(), kRowsWithLight)));
  work.spend(work_of_scan(scanned));
  const std::vector<Reach> reaches = scanned.reaches();

  // The best of each block gives a threshold, which spares the sort nearly all of the columns.
  const int blocks = table.width() / kBlock;
  std::vector<Reach> peaks(blocks);
  for (int block = 0; block < blocks; ++block) {
    peaks[block] = table.kernels().highest(&reaches[block * kBlock], kBlock);
  }
  Reach threshold = 1;
  if (count < blocks) {
    std::vector<Reach> ordered = peaks;
    std::ranges::nth_element(ordered, ordered.begin() + count, std::greater{});
    threshold = std::max(threshold, ordered[count]);
  }
  std::vector<int> columns;
  for (int block = 0; block < blocks; ++block) {
    const Reach needed = threshold + (int(columns.size()) >= count);
    if (peaks[block] < needed) continue;
    for (int column = block * kBlock; column < (block + 1) * kBlock; ++column) {
      if (reaches[column] >= needed) columns.push_back(column);
    }
  }
  if (int(columns.size()) > count) {
    std::ranges::nth_element(columns, columns.begin() + count, {},
                             [&](int column) { return std::pair(-reaches[column], column); });
    columns.resize(count);
  }
  return columns;
}

std::vector<int> columns_that_reach(const Position& position, Cost needed, Work& work) {
  work.spend(work_of_scan(position));
  const Reach least = Reach(std::clamp<Cost>(needed, 1, std::numeric_limits<Reach>::max()));
  const std::vector<Reach> reaches = position.reaches(least);
  std::vector<solver::Index> columns(reaches.size());
  const int count = position.table->kernels().find_contenders(reaches.data(), int(reaches.size()),
                                                              least, columns.data());
  return {columns.begin(), columns.begin() + count};
}

}  // namespace neurowordle::advice
