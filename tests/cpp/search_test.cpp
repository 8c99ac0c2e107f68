// The exact search against one that tries everything.
#include <algorithm>
#include <bit>
#include <map>
#include <random>

#include "solver/dominance.hpp"
#include "solver/optimal.hpp"
#include "support/fixtures.hpp"
#include "support/harness.hpp"

namespace neurowordle::solver {

using namespace test;

struct Lists {
  std::vector<Word> answers;
  std::vector<Word> legal;  // the answers first
};

// Every legal guess at every turn, with no bounds. It only remembers what it has solved.
class ExhaustiveSearch {
 public:
  ExhaustiveSearch(const Lists& lists, bool hard) : lists_(lists) {
    CHECK(lists.legal.size() < 64);
    for (const Word& guess : lists.legal) {
      std::vector<After>& row = after_.emplace_back();
      for (const Word& answer : lists.answers) {
        const Turn turn{guess, feedback(guess, answer)};
        After& after = row.emplace_back();
        for (size_t i = 0; i < lists.legal.size(); ++i) {
          after.consistent |= Words(is_consistent(lists.legal[i], turn)) << i;
          after.legal |= Words(!hard || is_legal_in_hard_mode(lists.legal[i], turn)) << i;
        }
      }
    }
  }

  int cost(int turns) {
    return cost(first(lists_.answers.size()), first(lists_.legal.size()), turns);
  }

 private:
  using Words = uint64_t;  // bit i stands for lists_.legal[i]
  struct After {
    Words consistent = 0, legal = 0;
  };

  static Words first(size_t count) { return (Words(1) << count) - 1; }

  int cost(Words answers, Words legal, int turns) {
    if (turns == 0) return kUnwinnable;
    if (std::popcount(answers) == 1) return 1;
    const auto key = std::tuple(answers, legal, turns);
    if (const auto known = known_.find(key); known != known_.end()) return known->second;
    int best = kUnwinnable;
    for (size_t guess = 0; guess < after_.size(); ++guess) {
      if (!(legal >> guess & 1)) continue;
      int total = std::popcount(answers);
      for (Words unsolved = answers & ~(Words(1) << guess); unsolved != 0;) {
        const After& after = after_[guess][std::countr_zero(unsolved)];
        const int rest = cost(answers & after.consistent, legal & after.legal, turns - 1);
        total = std::min(kUnwinnable, total + rest);
        unsolved &= ~after.consistent;
      }
      best = std::min(best, total);
    }
    return known_[key] = best;
  }

  const Lists& lists_;
  std::vector<std::vector<After>> after_;  // [guess][answer]
  std::map<std::tuple<Words, Words, int>, int> known_;
};

// Variations on one word are hard to tell apart, so the limit on turns matters.
static Lists random_lists(unsigned seed, int most_answers, int extra_guesses) {
  std::mt19937 random(seed);
  const int letters = 6 + random() % 15, varied = 1 + random() % 3;
  const size_t answers = 3 + random() % (most_answers - 2);
  Word stem;
  for (Letter& letter : stem) letter = Letter(random() % letters);

  Lists lists;
  const auto add = [&](int changes, int positions) {
    Word word = stem;
    while (changes-- > 0) word[random() % positions] = Letter(random() % letters);
    if (std::ranges::count(lists.legal, word) == 0) lists.legal.push_back(word);
  };
  for (size_t i = 0; i < 2 * answers && lists.legal.size() < answers; ++i) {
    add(1 + random() % 2, random() % 4 == 0 ? kWordLength : varied);
  }
  lists.answers = lists.legal;
  for (int i = 0; i < extra_guesses; ++i) add(1 + random() % 9, kWordLength);
  return lists;
}

// Replays the games by the rules, and returns their total.
static int checked_total(const Strategy& games, const Lists& lists, bool hard, int turns) {
  CHECK_EQUAL(games.size(), lists.answers.size());
  std::map<std::string, Word> moves;
  int total = 0;
  for (const Game& game : games) {
    CHECK(game.is_won() && game.cost() <= turns);
    std::vector<Turn> board;
    std::string seen;
    for (const Word& guess : game.guesses) {
      CHECK(moves.emplace(seen, guess).first->second == guess);  // no peeking at the answer
      for (const Turn& turn : board) CHECK(!hard || is_legal_in_hard_mode(guess, turn));
      board.push_back({guess, feedback(guess, game.answer)});
      seen += format_tiles(board.back().tiles);
    }
    total += game.cost();
  }
  return total;
}

TEST(the_search_equals_an_exhaustive_one) {
  const Stop never;
  int unwinnable = 0, dearer_for_haste = 0, dearer_in_hard_mode = 0, narrowed = 0;
  for (unsigned seed = 0; seed < 250; ++seed) {
    const Lists lists = random_lists(seed, 22, seed % 24);
    int costs[2][kMaxTurns + 1];
    for (const bool hard : {false, true}) {
      const Lexicon lexicon(lists.answers, lists.legal, hard, device().simd);
      const PatternTable table = PatternTable::of_board(lexicon, {}, 1);
      const Position wide = Position::whole(table, kMaxTurns);
      const PatternTable narrow = without_dominated_guesses(wide, wide.reaches());
      narrowed += narrow.columns() < table.columns();
      ExhaustiveSearch exhaustive(lists, hard);
      for (int turns = 1; turns <= kMaxTurns; ++turns) {
        const int least = costs[hard][turns] = exhaustive.cost(turns);
        for (const PatternTable* guesses : {&table, &narrow}) {
          Search search(lexicon, kEveryGuess, seed % 2 ? 1 << 20 : 0, never);
          const Position position = Position::whole(*guesses, turns);
          if (least < kUnwinnable) {  // searches that fail must leave true bounds behind
            CHECK(search.cost(position, least - 1) <= least);
            CHECK_EQUAL(search.cost(position, least), least);
          }
          CHECK_EQUAL(search.cost(position, kUnwinnable), least);
        }
      }
      const int* cost = costs[hard];
      unwinnable += cost[kMaxTurns] == kUnwinnable;
      for (int turns = 2; turns < kMaxTurns; ++turns) {
        dearer_for_haste += cost[turns] < kUnwinnable && cost[turns] > cost[kMaxTurns];
      }

      OptimalSearch search(lexicon, {.most_promising = kEveryGuess,
                                     .draft_first = seed % 3 == 0,
                                     .threads = device().threads});
      const OptimalResult result = search.run(never);
      CHECK(result.finished && result.covers_every_guess);
      CHECK_EQUAL(
          result.games.empty() ? kUnwinnable : checked_total(result.games, lists, hard, kMaxTurns),
          cost[kMaxTurns]);
    }
    dearer_in_hard_mode += costs[true][kMaxTurns] > costs[false][kMaxTurns];
  }
  // The lists must really be of the kinds that could catch a fault.
  CHECK(unwinnable >= 10);
  CHECK(dearer_for_haste >= 10);
  CHECK(dearer_in_hard_mode >= 10);
  CHECK(narrowed >= 10);
}

// Only large positions drop dominated guesses in mid-search. A limit on breadth turns that off, so
// a limit that is never reached gives a second opinion.
TEST(dropping_dominated_guesses_changes_no_cost) {
  const Stop never;
  const std::vector<Word> answers = bundled_words("answers-original");
  for (const bool hard : {false, true}) {
    const Lexicon lexicon(answers, sample(bundled_words("guesses-original"), 2000, 1), hard,
                          device().simd);
    const PatternTable table = PatternTable::of_board(lexicon, {}, 1);
    const Position start = Position::whole(table, kMaxTurns);
    for (const Word& opener : words({"least", "crane"})) {
      const auto cost = [&](int breadth) {
        return Search(lexicon, breadth, 1 << 24, never)
            .cost_of_guess(start, table.column_of(opener), kUnwinnable, device().threads);
      };
      CHECK_EQUAL(cost(kEveryGuess), cost(lexicon.size()));
    }
  }
}

TEST(the_cache_keeps_to_its_size_and_never_mixes_up_keys) {
  constexpr size_t kBytes = 100'000;
  BoundCache cache(Lexicon(words({"crane"}), {}, false, device().simd), kBytes);
  std::mt19937_64 random(1);
  std::vector<Fingerprint> keys;
  for (int value = 1; value <= 50'000; ++value) {
    cache.store(keys.emplace_back(Fingerprint{random(), random()}), {value, false});
  }
  CHECK(cache.bytes() <= kBytes);
  int kept = 0;
  for (int value = 1; value <= 50'000; ++value) {
    const std::optional<Bound> bound = cache.find(keys[value - 1]);
    if (bound) CHECK_EQUAL(bound->value, value);
    kept += bound.has_value();
  }
  CHECK(kept > 2000);
}

}  // namespace neurowordle::solver
