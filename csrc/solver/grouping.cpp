#include "solver/grouping.hpp"

#include "common/parallel.hpp"

namespace neurowordle::solver {
namespace {

constexpr int kColumnsPerTask = 8 * kBlock;
constexpr int kColumnsAtOnce = 16;  // transposed together, since the table lies row by row

// Every bucket that a thread meets takes the next stamp. So a pattern is new to this guess if its
// stamp is older than the guess, and the table needn't be cleared between guesses.
struct Stamps {
  int length = 0;
  std::vector<uint32_t> by_pattern;
  uint32_t next = 1;
  std::vector<Index> bucket_of;
};

}  // namespace

Grouping group(std::span<const Pattern> patterns, int length) {
  thread_local Stamps of_this_thread;
  Stamps& stamps = of_this_thread;
  if (stamps.length < length || stamps.next > 1u << 31) {
    stamps = {length, std::vector<uint32_t>(pattern_count(length))};
  }
  if (stamps.bucket_of.size() < patterns.size()) stamps.bucket_of.resize(patterns.size());

  uint32_t* const by_pattern = stamps.by_pattern.data();
  Index* bucket = stamps.bucket_of.data();
  const uint32_t first = stamps.next;
  uint32_t next = first;
  for (const Pattern pattern : patterns) {
    const uint32_t old = by_pattern[pattern];
    const uint32_t is_new = old < first;
    const uint32_t stamp = by_pattern[pattern] = old + (-is_new & (next - old));  // no branch
    next += is_new;
    *bucket++ = Index(stamp - first);
  }
  stamps.next = next;
  return {{stamps.bucket_of.data(), patterns.size()}, int(next - first)};
}

void for_each_grouping(const Position& position, int first, int last,
                       const std::function<void(int, const Grouping&)>& visit) {
  const PatternRows table = position.patterns();
  const size_t n = position.size();
  std::vector<Pattern> patterns(kColumnsAtOnce * n);
  for (int column = first; column < last; column += kColumnsAtOnce) {
    for (size_t candidate = 0; candidate < n; ++candidate) {
      const uint8_t* const row =
          table.table + size_t(table.rows[candidate]) * table.planes * table.width + column;
      Pattern lanes[kColumnsAtOnce] = {};
      for (int plane = table.planes - 1; plane >= 0; --plane) {
        const uint8_t* const bytes = row + plane * table.width;
        __builtin_prefetch(bytes + kBlock);
        for (int i = 0; i < kColumnsAtOnce; ++i) lanes[i] = lanes[i] * kPatternCount + bytes[i];
      }
      for (int i = 0; i < kColumnsAtOnce; ++i) patterns[i * n + candidate] = lanes[i];
    }
    for (int i = 0; i < kColumnsAtOnce; ++i) {
      visit(column + i, group({&patterns[i * n], n}, position.table->lexicon().length()));
    }
  }
}

void in_column_ranges(const PatternTable& table, int threads,
                      const std::function<void(int, int)>& work) {
  if (threads == 1) return work(0, table.width());
  parallel_for(ceil_div(table.width(), kColumnsPerTask), threads, [&](int task, int) {
    work(task * kColumnsPerTask, std::min(table.width(), (task + 1) * kColumnsPerTask));
  });
}

}  // namespace neurowordle::solver
