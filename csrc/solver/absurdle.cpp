#include "solver/absurdle.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "common/require.hpp"
#include "solver/bound_cache.hpp"
#include "solver/scores.hpp"

namespace neurowordle::solver {
namespace {

constexpr size_t kCacheBytes = size_t(64) << 20;

// The adversary keeps the highest. Tile's own order is green < yellow < grey.
auto appeal(int size, const AnyTiles& tiles) {
  int greens = 0, yellows = 0, from_the_left = 0;
  for (int position = 0; position < tiles.length; ++position) {
    greens += tiles[position] == Tile::kGreen;
    yellows += tiles[position] == Tile::kYellow;
    from_the_left = from_the_left * kTileColours + int(tiles[position]);
  }
  return std::tuple(size, -greens, -yellows, from_the_left);
}

// With two candidates or more, the adversary never concedes, so some bucket is kept.
Position after_reply(const Split& split, int length) {
  std::span<const Bucket> largest = split.buckets();
  while (largest.back().size < largest.front().size) largest = largest.first(largest.size() - 1);
  return split.after(std::ranges::max(largest, {}, [&](const Bucket& bucket) {
    return appeal(bucket.size, AnyTiles::of(bucket.pattern, length));
  }));
}

class WinSearch {
 public:
  WinSearch(const Lexicon& lexicon, const Stop& stop)
      : failures_(lexicon, kCacheBytes), stop_(stop) {}

  // A win within the position's turns, last guess first.
  std::optional<std::vector<Index>> find(const Position& given) {
    if (given.size() == 1) return std::vector{given.table->id(given.rows.front())};
    if (given.turns == 1) return std::nullopt;
    stop_.check();
    const Fingerprint key = failures_.fingerprint(given);
    if (failures_.find(key)) return std::nullopt;

    std::optional<PatternTable> storage;
    const Position position = given.with_legal_guesses(storage);
    for (const auto& [left, column] : hopeful_guesses(position)) {
      const Split split(position, column);
      const Position next = after_reply(split, position.table->lexicon().length());
      if (std::optional<std::vector<Index>> win = find(next)) {
        win->push_back(position.table->id(column));
        return win;
      }
    }
    failures_.store(key, {position.size(), false});
    return std::nullopt;
  }

 private:
  // Pairs of what a guess leaves and its column, fewest first. No later guess can make more buckets
  // than the best one here, which limits how many words the other turns can bring down to one.
  static std::vector<std::pair<int, int>> hopeful_guesses(const Position& position) {
    const int n = position.size();
    const int most_buckets = position.highest_reach(n);
    int most_left = 1;
    for (int turn = 2; turn < position.turns && most_left < n; ++turn) most_left *= most_buckets;
    if (n > int64_t(most_left) * most_buckets) return {};

    const std::vector<int64_t> left = penalties(position, Measure::kMinimax, {}, 1);
    std::vector<std::pair<int, int>> guesses;
    for (int column = 0; column < int(left.size()); ++column) {
      if (left[column] <= std::min(most_left, n - 1)) guesses.emplace_back(left[column], column);
    }
    std::ranges::sort(guesses);
    return guesses;
  }

  BoundCache failures_;
  const Stop& stop_;
};

}  // namespace

AnyTiles adversary_reply(const AnyWord& guess, std::span<const AnyWord> remaining) {
  require(!remaining.empty(), "no word remains");
  std::map<Pattern, int> sizes;
  for (const AnyWord& word : remaining) ++sizes[feedback(guess, word).pattern()];
  const auto kept = std::ranges::max_element(sizes, {}, [&](const auto& bucket) {
    return appeal(bucket.second, AnyTiles::of(bucket.first, guess.length));
  });
  return AnyTiles::of(kept->first, guess.length);
}

AbsurdleWin shortest_absurdle_win(const PatternTable& table, const Stop& stop) {
  require(!table.is_weighted(), "Absurdle has no weights");
  // With a turn for each candidate the first line that is tried wins, so this needn't be stopped.
  const Stop never;
  AbsurdleWin win{*WinSearch(table.lexicon(), never).find(Position::whole(table, table.rows()))};
  try {
    WinSearch search(table.lexicon(), stop);
    while (win.guesses.size() > 1) {
      const auto shorter = search.find(Position::whole(table, int(win.guesses.size()) - 1));
      if (!shorter) break;
      win.guesses = *shorter;
    }
    win.proven = true;
  } catch (const Stopped&) {
    // The shortest so far stands.
  }
  std::ranges::reverse(win.guesses);
  return win;
}

}  // namespace neurowordle::solver
