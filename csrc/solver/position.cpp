#include "solver/position.hpp"

#include <algorithm>
#include <utility>

#include "solver/grouping.hpp"

namespace neurowordle::solver {
namespace {

void reach_by_grouping(const Position& position, int first, int last, Reach* reaches) {
  const PatternTable& table = *position.table;
  for_each_grouping(position, first, last, [&](int column, const Grouping& grouping) {
    Reach reach = table.is_weighted() ? 0 : grouping.buckets;
    for (int i = 0, met = 0; table.is_weighted() && met < grouping.buckets; ++i) {
      const bool is_heaviest = grouping.bucket_of[i] == met;
      reach += is_heaviest * table.weight(position.rows[i]);
      met += is_heaviest;
    }
    reaches[column] = reach + (position.is_candidate(column) ? table.weight(column) : 0);
  });
}

}  // namespace

bool Position::is_candidate(int column) const {
  return column < table->rows() && std::ranges::binary_search(rows, column);
}

bool Position::is_useful(int column) const {
  const Pattern first = table->pattern(rows.front(), column);
  return first == kAllGreen ||
         std::ranges::any_of(rows, [&](int row) { return table->pattern(row, column) != first; });
}

std::vector<Reach> Position::reaches(Reach needed, int threads) const {
  std::vector<Reach> reaches(table->width());
  in_column_ranges(*table, threads, [&](int first, int last) {
    if (!suits_kernels(*this)) return reach_by_grouping(*this, first, last, reaches.data());
    table->kernels().reach(patterns(), first, last, needed, reaches.data());
  });
  std::fill(reaches.begin() + table->columns(), reaches.end(), 0);
  return reaches;
}

Reach Position::highest_reach(Reach ceiling, Reach floor) const {
  return suits_kernels(*this) ? table->kernels().highest_reach(patterns(), floor, ceiling)
                              : std::max(floor, std::ranges::max(reaches()));
}

PatternTable Position::narrowed(std::span<const Index> columns) const {
  std::vector<Index> ids;
  ids.reserve(rows.size() + columns.size());
  for (const int row : rows) ids.push_back(table->id(row));
  for (const int column : columns) {
    if (!is_candidate(column)) ids.push_back(table->id(column));
  }
  Clues clues{table->clues().demands, greens};
  for_each_new_demand([&](Demand demand) { clues.demands.push_back(demand); });
  return PatternTable(table->lexicon(), std::move(ids), size(), std::move(clues));
}

Position Position::with_legal_guesses(std::optional<PatternTable>& storage) const {
  Demand added[kMostFeaturesPerWord];
  size_t count = 0;
  for_each_new_demand([&](Demand demand) { added[count++] = demand; });
  if (count == 0) return *this;
  const std::vector<Index> legal =
      legal_columns(table->kernels(), table->letters(), table->columns(), {added, count});
  return whole(storage.emplace(narrowed(legal)), turns);
}

Split::Split(const Position& position, int column)
    : position_(position), column_(column), rows_(position.size()) {
  const PatternTable& table = *position.table;
  const size_t n = position.size();
  const auto patterns = std::make_unique_for_overwrite<Pattern[]>(n);
  for (size_t i = 0; i < n; ++i) patterns[i] = table.pattern(position.rows[i], column);
  const auto [bucket_of, count] = group({patterns.get(), n}, table.lexicon().length());

  buckets_.resize(count);
  for (size_t i = 0; i < n; ++i) {
    ++buckets_[bucket_of[i]].size;
    buckets_[bucket_of[i]].pattern = patterns[i];
  }
  Index end = 0;  // each bucket is filled from its end
  for (Bucket& bucket : buckets_) bucket.first = end += bucket.size;
  for (size_t i = n; i-- > 0;) rows_[--buckets_[bucket_of[i]].first] = position.rows[i];

  // Most buckets hold one word, and their order doesn't matter. The winning one is among them.
  const auto singles = std::partition(buckets_.begin(), buckets_.end(),
                                      [](const Bucket& bucket) { return bucket.size > 1; });
  std::sort(buckets_.begin(), singles, [](const Bucket& a, const Bucket& b) {
    return (uint64_t(a.size) << 32 | a.pattern) > (uint64_t(b.size) << 32 | b.pattern);
  });
  const auto wins = [](const Bucket& bucket) { return bucket.pattern == kAllGreen; };
  buckets_.erase(std::remove_if(singles, buckets_.end(), wins), buckets_.end());
}

Position Split::after(const Bucket& bucket) const {
  const uint16_t greens = greens_of(bucket.pattern, position_.table->lexicon().length());
  return {position_.table, std::span(rows_).subspan(bucket.first, bucket.size), position_.turns - 1,
          uint16_t(position_.greens | greens), column_};
}

}  // namespace neurowordle::solver
