#include "solver/bound_cache.hpp"

#include <algorithm>
#include <random>
#include <utility>

namespace neurowordle::solver {
namespace {

// The marks of the turns, of the features, and of the words, in that order.
constexpr int kTurnsMark = 0;
constexpr int kFirstFeatureMark = 1;
constexpr int kFirstWordMark = kFirstFeatureMark + kFeatureCount;

}  // namespace

BoundCache::BoundCache(const Lexicon& lexicon, size_t most_bytes)
    : marks_(kFirstWordMark + lexicon.size()),
      // A shard that grows holds its old entries too for a moment, so some room is kept back.
      most_entries_(std::max<size_t>(1, most_bytes / sizeof(Entry) / (kShards + 8) / kWays) *
                    kWays) {
  std::mt19937_64 random;
  for (Fingerprint& mark : marks_) mark = {random(), random()};
  for (Shard& shard : shards_) shard.entries.resize(kWays);
}

Fingerprint BoundCache::fingerprint(const Position& position) const {
  const int turns = std::min(position.turns, position.size());  // no game needs more
  Fingerprint sum{marks_[kTurnsMark].low * turns, marks_[kTurnsMark].high * turns};
  const auto add = [&](int mark) {
    sum.low += marks_[mark].low;
    sum.high += marks_[mark].high;
  };
  const auto add_demand = [&](Demand demand) { add(kFirstFeatureMark + demand.feature.index); };
  for (const Demand demand : position.table->clues().demands) add_demand(demand);
  position.for_each_new_demand(add_demand);
  for (const int row : position.rows) add(kFirstWordMark + position.table->id(row));
  return sum;
}

std::optional<Bound> BoundCache::find(const Fingerprint& key) {
  Shard& shard = shards_[key.high % kShards];
  const std::lock_guard lock(shard.mutex);
  const Entry* entry = shard.slot_for(key);
  if (!entry || entry->value == 0) return std::nullopt;
  return Bound{entry->value, bool(entry->exact)};
}

void BoundCache::store(const Fingerprint& key, Bound bound) {
  Shard& shard = shards_[key.high % kShards];
  const std::lock_guard lock(shard.mutex);
  Entry* entry;
  while (!(entry = shard.slot_for(key)) && shard.entries.size() < most_entries_) {
    shard.grow(std::min(2 * shard.entries.size(), most_entries_));
  }
  if (!entry) {
    const auto worth = [](const Entry& way) { return Cost(way.value); };
    *std::ranges::min_element(shard.ways_of(key), {}, worth) = {key, bound.value, bound.exact};
  } else if (bound.exact || bound.value > entry->value) {
    *entry = {key, bound.value, bound.exact};
  }
}

size_t BoundCache::bytes() {
  size_t entries = 0;
  for (Shard& shard : shards_) {
    const std::lock_guard lock(shard.mutex);
    entries += shard.entries.size();
  }
  return entries * sizeof(Entry);
}

std::span<BoundCache::Entry> BoundCache::Shard::ways_of(const Fingerprint& key) {
  const size_t group = (key.low >> 32) * (entries.size() / kWays) >> 32;
  return std::span(entries).subspan(group * kWays, kWays);
}

BoundCache::Entry* BoundCache::Shard::slot_for(const Fingerprint& key) {
  for (Entry& entry : ways_of(key)) {
    if (entry.value == 0 || entry.key == key) return &entry;
  }
  return nullptr;
}

void BoundCache::Shard::grow(size_t size) {
  for (const Entry& entry : std::exchange(entries, std::vector<Entry>(size))) {
    if (entry.value == 0) continue;
    if (Entry* slot = slot_for(entry.key)) *slot = entry;
  }
}

}  // namespace neurowordle::solver
