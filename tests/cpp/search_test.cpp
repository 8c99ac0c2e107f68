// The exact search against one that tries everything.
#include <algorithm>
#include <bit>
#include <map>
#include <random>
#include <utility>

#include "solver/dominance.hpp"
#include "solver/optimal.hpp"
#include "support/any_words.hpp"
#include "support/harness.hpp"

namespace neurowordle::solver {

using namespace test;

// Every legal guess at every turn, with no bounds. It only remembers what it has solved.
class ExhaustiveSearch {
 public:
  explicit ExhaustiveSearch(const Lexicon& lexicon) : lexicon_(lexicon) {
    CHECK(lexicon.size() < 64);
    for (int guess = 0; guess < lexicon.size(); ++guess) {
      std::vector<After>& row = after_.emplace_back(lexicon.size());
      for (int answer = lexicon.first_answer(); answer < lexicon.size(); ++answer) {
        const AnyTurn turn{lexicon.word(guess),
                           feedback(lexicon.word(guess), lexicon.word(answer))};
        for (int id = 0; id < lexicon.size(); ++id) {
          row[answer].consistent |= Words(is_consistent(lexicon.word(id), turn)) << id;
          row[answer].legal |= Words(is_legal(lexicon.word(id), turn, lexicon.mode())) << id;
        }
      }
    }
  }

  Cost cost(int turns) {
    const Words all = first(lexicon_.size());
    return cost(all - first(lexicon_.first_answer()), all, turns);
  }

 private:
  using Words = uint64_t;  // a bit for each id
  struct After {
    Words consistent = 0, legal = 0;
  };

  static Words first(int count) { return (Words(1) << count) - 1; }

  Cost cost(Words answers, Words legal, int turns) {
    if (turns == 0) return kUnwinnable;
    Cost weight = 0;
    for (Words left = answers; left; left &= left - 1) {
      weight += lexicon_.weight(std::countr_zero(left));
    }
    if (std::popcount(answers) == 1) return weight;
    const auto key = std::tuple(answers, legal, turns);
    if (const auto known = known_.find(key); known != known_.end()) return known->second;
    Cost best = kUnwinnable;
    for (size_t guess = 0; guess < after_.size(); ++guess) {
      if (!(legal >> guess & 1)) continue;
      Cost total = weight;
      for (Words unsolved = answers & ~(Words(1) << guess); unsolved != 0;) {
        const After& after = after_[guess][std::countr_zero(unsolved)];
        total += cost(answers & after.consistent, legal & after.legal, turns - 1);
        unsolved &= ~after.consistent;
      }
      best = std::min(best, total);
    }
    return known_[key] = best;
  }

  const Lexicon& lexicon_;
  std::vector<std::vector<After>> after_;  // [guess][answer]
  std::map<std::tuple<Words, Words, int>, Cost> known_;
};

// Variations on one word are hard to tell apart, so the limit on turns matters. The seeds run
// through every length, with and without weights.
static GameDefinition random_game(unsigned seed, int most_answers, int extra_guesses) {
  std::mt19937 random(seed);
  const int length = kShortestWord + seed % 10, varied = 1 + random() % 3;
  const int letters = seed % 7 == 0 ? kMostLetters : 6 + random() % 15;
  const size_t answers = 3 + random() % (most_answers - 2);
  const AnyWord stem = random_words(1, length, letters, seed).front();

  GameDefinition game;
  const auto add = [&](int changes, int positions) {
    AnyWord word = stem;
    while (changes-- > 0) {
      word.letters[random() % positions * (length / positions)] = random_letter(random, letters);
    }
    if (std::ranges::count(game.guesses, word) == 0) game.guesses.push_back(word);
  };
  for (size_t i = 0; i < 2 * answers && game.guesses.size() < answers; ++i) {
    add(1 + random() % 2, random() % 4 == 0 ? length : varied);
  }
  game.answers = game.guesses;
  for (int i = 0; i < extra_guesses; ++i) add(1 + random() % 9, length);
  if (seed / 10 % 2) game.weights = random_weights(game.answers.size(), random());
  game.turns = 3 + random() % 5;
  return game;
}

// The answers differ in one letter, which the other guesses try at several places. So a guess that
// repeats a grey letter is often the best one, which hard mode allows and the consistent mode
// doesn't.
static GameDefinition game_of_probes(unsigned seed) {
  std::mt19937 random(seed);
  GameDefinition game = random_game(seed, 3, 0);
  AnyWord word = game.answers.front();
  game.answers = game.guesses = {};
  game.turns = 5;
  const int letters = 10 + random() % 4;
  for (int letter = 0; letter < letters; ++letter) {
    word.letters[0] = U'a' + letter;
    game.answers.push_back(word);
  }
  for (int probe = 0; probe < 8; ++probe) {
    for (int p = 0; p < 3; ++p) word.letters[p] = U'a' + random() % letters;
    game.guesses.push_back(word);
  }
  if (!game.weights.empty()) game.weights = random_weights(letters, random());
  return game;
}

// Replays the games by the rules, and returns their total.
static Cost checked_total(const Strategy& games, const Lexicon& lexicon) {
  CHECK_EQUAL(int(games.size()), lexicon.size() - lexicon.first_answer());
  std::map<std::string, Index> moves;
  Cost total = 0;
  for (const Game& game : games) {
    CHECK(game.is_won() && game.cost() <= lexicon.turns());
    std::vector<AnyTurn> board;
    std::string seen;
    for (const Index id : game.guesses) {
      CHECK(moves.emplace(seen, id).first->second == id);  // no peeking at the answer
      const AnyWord& guess = lexicon.word(id);
      for (const AnyTurn& turn : board) CHECK(is_legal(guess, turn, lexicon.mode()));
      board.push_back({guess, feedback(guess, lexicon.word(game.answer))});
      seen += format_tiles(board.back().tiles);
    }
    total += Cost(lexicon.weight(game.answer)) * game.cost();
  }
  return total;
}

// How many of the games were of each kind that could catch a fault.
struct Kinds {
  int unwinnable = 0, dearer_for_haste = 0, dearer_in_mode[3] = {}, narrowed = 0;
};

static Kinds compare_with_exhaustive_search(unsigned step_between_seeds) {
  const Stop never;
  Stop at_once;
  at_once.request();
  Kinds kinds;
  for (unsigned seed = 0; seed < 200; seed += step_between_seeds) {
    GameDefinition game = seed < 160 ? random_game(seed, 18, seed % 24) : game_of_probes(seed);
    Cost in_looser_mode = 0;
    for (const Mode mode : {Mode::kNormal, Mode::kHard, Mode::kConsistent}) {
      game.mode = mode;
      const Lexicon lexicon(game, device().simd);
      const PatternTable table = PatternTable::of_board(lexicon, {}, 1);
      const Position wide = Position::whole(table, game.turns);
      const PatternTable narrow = without_dominated_guesses(wide, wide.reaches());
      kinds.narrowed += narrow.columns() < table.columns();
      ExhaustiveSearch exhaustive(lexicon);
      const Cost best = exhaustive.cost(game.turns);
      for (int turns = 1; turns <= game.turns; ++turns) {
        const Cost least = exhaustive.cost(turns);
        kinds.dearer_for_haste += least < kUnwinnable && least > best;
        for (const PatternTable* guesses : {&table, &narrow}) {
          BoundCache cache(lexicon, seed % 2 ? 1 << 20 : 0);
          Search search(cache, kEveryGuess, never);
          const Position position = Position::whole(*guesses, turns);
          if (least < kUnwinnable) {  // searches that fail must leave true bounds behind
            CHECK(search.cost(position, least - 1) <= least);
            CHECK_EQUAL(search.cost(position, least), least);
          }
          CHECK_EQUAL(search.cost(position, kUnwinnable), least);
        }
      }
      kinds.unwinnable += best == kUnwinnable;
      kinds.dearer_in_mode[int(mode)] += best > std::exchange(in_looser_mode, best);

      const OptimalRequest request{
          .most_promising = kEveryGuess, .draft_first = seed % 3 == 0, .threads = device().threads};
      const OptimalResult result = OptimalSearch(lexicon, request).run(never);
      CHECK(result.finished && result.covers_every_guess);
      CHECK_EQUAL(result.games.empty() ? kUnwinnable : checked_total(result.games, lexicon), best);
      CHECK_EQUAL(result.lower_bound, best);

      const OptimalResult stopped = OptimalSearch(lexicon, request).run(at_once);
      CHECK(!stopped.finished);
      CHECK(stopped.lower_bound >= wide.least_cost() && stopped.lower_bound <= best);
    }
  }
  return kinds;
}

TEST(the_search_equals_an_exhaustive_one) {
  const Kinds kinds = compare_with_exhaustive_search(1);
  CHECK(kinds.unwinnable >= 10);
  CHECK(kinds.dearer_for_haste >= 10);
  CHECK(kinds.dearer_in_mode[int(Mode::kHard)] >= 10);
  CHECK(kinds.dearer_in_mode[int(Mode::kConsistent)] >= 5);
  CHECK(kinds.narrowed >= 10);
}

// For the quick tests. A step of 11 still meets every length of word.
TEST(a_sample_of_those_games) { CHECK(compare_with_exhaustive_search(11).narrowed > 0); }

// Only large positions drop dominated guesses in mid-search. A limit on breadth turns that off, so
// a limit that is never reached gives a second opinion.
TEST(dropping_dominated_guesses_changes_no_cost) {
  const Stop never;
  GameDefinition game{any_words(bundled_words("answers-original")),
                      any_words(sample(bundled_words("guesses-original"), 2000, 1))};
  const std::vector<AnyWord> openers = any_words(words({"least", "crane"}));
  for (const int variant : {0, 1, 2, 3}) {
    game.mode = Mode(variant % 2);
    if (variant == 2) game.weights = random_weights(game.answers.size(), 1);
    const Lexicon lexicon(game, device().simd);
    const PatternTable table = PatternTable::of_board(lexicon, {}, 1);
    const auto cost = [&](int breadth) {
      BoundCache cache(lexicon, 1 << 24);
      return Search(cache, breadth, never)
          .cost_of_guess(Position::whole(table, kMaxTurns), table.column_of(openers[variant / 3]),
                         kUnwinnable, device().threads);
    };
    CHECK_EQUAL(cost(kEveryGuess), cost(lexicon.size()));
  }
}

TEST(the_cache_keeps_to_its_size_and_never_mixes_up_keys) {
  constexpr size_t kBytes = 100'000;
  BoundCache cache(Lexicon({any_words(words({"crane"}))}, device().simd), kBytes);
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
