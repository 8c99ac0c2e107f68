#pragma once

#include <array>
#include <mutex>

#include "solver/position.hpp"

namespace neurowordle::solver {

// What is known of a cost: that it is at least `value`, or exactly that.
struct Bound {
  Cost value;
  bool exact;
};

// The sum of a random 128-bit number for each candidate, each demand and the turns. Two given
// positions have the same one with a chance of about 2^-128.
struct Fingerprint {
  uint64_t low = 0;
  uint64_t high = 0;

  bool operator==(const Fingerprint&) const = default;
};

// The bounds found so far in one game, shared by threads. It grows as it fills, up to a limit, and
// from then on a new bound replaces a small one, which is quick to find again.
class BoundCache {
 public:
  BoundCache(const Lexicon& lexicon, size_t most_bytes);

  Fingerprint fingerprint(const Position& position) const;
  std::optional<Bound> find(const Fingerprint& key);
  void store(const Fingerprint& key, Bound bound);
  size_t bytes();

 private:
  static constexpr int kShards = 64;
  static constexpr int kWays = 8;  // the slots that one key may take

  struct Entry {
    Fingerprint key;
    Cost value : 63 = 0;  // 0 in an empty slot
    uint64_t exact : 1 = 0;
  };

  struct alignas(64) Shard {
    std::mutex mutex;
    std::vector<Entry> entries;

    std::span<Entry> ways_of(const Fingerprint& key);
    // The slot that holds the key, or else an empty one, or else null.
    Entry* slot_for(const Fingerprint& key);
    void grow(size_t size);
  };

  std::vector<Fingerprint> marks_;
  size_t most_entries_;  // in a shard
  std::array<Shard, kShards> shards_;
};

}  // namespace neurowordle::solver
