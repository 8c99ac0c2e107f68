// The tuned tables and scores against plain loops over the rules, at one SIMD level.
#include "solver/heuristic.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "support/any_words.hpp"
#include "support/harness.hpp"

namespace neurowordle::solver {

using namespace test;

constexpr Points kPoints{-1, 3, 11};
constexpr Measure kMeasures[] = {Measure::kMinimax, Measure::kLetters, Measure::kWeighted,
                                 Measure::kBuckets, Measure::kEntropy};

// The guess's score by each measure. `board` holds the earlier guesses.
static std::map<Measure, double> plain_scores(const Position& position, const AnyWord& guess,
                                              std::span<const AnyTurn> board) {
  const Lexicon& lexicon = position.table->lexicon();
  struct Sums {
    double weight = 0, heaviest = 0;
    std::set<std::pair<int, char32_t>> pairs;
  };
  std::map<Pattern, Sums> buckets;
  std::map<Measure, double> scores;
  double total = 0;
  for (const int row : position.rows) {
    const AnyWord& word = position.table->word(row);
    const double weight = lexicon.weight(position.table->id(row)) / lexicon.mean_weight();
    const AnyTiles tiles = feedback(guess, word);
    Sums& bucket = buckets[tiles.pattern()];
    total += weight;
    bucket.weight += weight;
    bucket.heaviest = std::max(bucket.heaviest, weight);
    for (int p = 0; p < word.length; ++p) {
      const int worth[] = {kPoints.green, kPoints.yellow, kPoints.grey};
      scores[Measure::kWeighted] += weight * worth[int(tiles[p])];
      const auto has_pair = [&](const AnyTurn& turn) { return turn.guess[p] == word[p]; };
      if (word[p] != guess[p] && std::ranges::none_of(board, has_pair)) {
        bucket.pairs.emplace(p, word[p]);
      }
    }
  }
  const auto raise = [&](Measure measure, double to) {
    scores[measure] = std::max(scores[measure], to);
  };
  for (const auto& [pattern, bucket] : buckets) {
    const bool is_weighted_win = pattern == kAllGreen && lexicon.is_weighted();
    raise(Measure::kMinimax, is_weighted_win ? 0 : bucket.weight);
    raise(Measure::kLetters, double(bucket.pairs.size()));
    scores[Measure::kBuckets] += bucket.heaviest * (is_weighted_win ? 2 : 1);
    scores[Measure::kEntropy] -= bucket.weight / total * std::log2(bucket.weight / total);
  }
  return scores;
}

static void check_scores(const Position& position, std::span<const AnyTurn> board) {
  const Lexicon& lexicon = position.table->lexicon();
  std::map<Index, std::map<Measure, double>> plain;
  for (int column = 0; column < position.table->columns(); column += 5) {
    plain[position.table->id(column)] = plain_scores(position, position.table->word(column), board);
  }
  for (const Measure measure : kMeasures) {
    const Heuristic heuristic{measure, Ties::kCandidate, kPoints};
    const std::vector<RankedGuess> ranking = heuristic.rank(position, device().threads);
    CHECK_EQUAL(int(ranking.size()), lexicon.size());
    for (const auto& [id, score, is_candidate] : ranking) {
      if (plain.contains(id)) CHECK_NEAR(score, plain[id][measure], 1e-8);  // logs are rounded
      const auto fits = [&](const AnyTurn& turn) { return is_consistent(lexicon.word(id), turn); };
      CHECK_EQUAL(is_candidate, id >= lexicon.first_answer() && std::ranges::all_of(board, fits));
    }
    if (2 * position.heaviest() >= position.weight()) continue;
    CHECK_EQUAL(position.table->id(heuristic.choose(position, 1)), ranking.front().id);
  }
}

static long check_five_letter_table(const std::vector<Word>& answers,
                                    const std::vector<Word>& guesses) {
  const Lexicon lexicon({any_words(answers), any_words(guesses)}, device().simd);
  const PatternTable table = PatternTable::of_board(lexicon, {}, device().threads);
  std::vector<Word> words;
  for (int column = 0; column < table.columns(); ++column) {
    words.push_back(parse_word(format_word(table.word(column))));
  }
  long pairs = 0;
  for (int row = 0; row < table.rows(); ++row) {
    for (int column = 0; column < table.columns(); ++column, ++pairs) {
      if (table.pattern(row, column) != feedback(words[column], words[row]).pattern) {
        FAIL(format_word(words[column]), " against ", format_word(words[row]));
      }
    }
  }
  return pairs;
}

TEST(the_table_agrees_with_the_rules_on_every_pair) {
  CHECK_EQUAL(
      check_five_letter_table(bundled_words("answers-original"), bundled_words("guesses-original")),
      30'030'180);
  // Every way that letters can repeat.
  CHECK_EQUAL(check_five_letter_table(words_over(5), {}), 3125 * 3125);
}

TEST(the_table_agrees_with_the_rules_at_every_length) {
  for (int length = kShortestWord; length <= kLongestWord; ++length) {
    for (const int letters : {5, kMostLetters}) {
      const Lexicon lexicon({random_words(100, length, letters, length)}, device().simd);
      const PatternTable table = PatternTable::of_board(lexicon, {}, 1);
      for (int row = 0; row < table.rows(); ++row) {
        for (int column = 0; column < table.columns(); ++column) {
          CHECK_EQUAL(table.pattern(row, column),
                      feedback(table.word(column), table.word(row)).pattern());
        }
      }
    }
  }
}

// A game for each number of planes, with and without weights. The sizes lie either side of those at
// which a method changes.
template <typename Check>
static void for_each_game(const Check& check) {
  for (const auto& [length, letters] : {std::pair(5, 4), {5, 40}, {7, 3}, {12, 2}, {11, 64}}) {
    for (const int size : {1, 2, 3, 4, 5, 21, 22, 48, 96, 97, 250, 251, 512, 513}) {
      GameDefinition game{random_words(size, length, letters, size),
                          random_words(129, length, letters, 0)};
      check(Lexicon(game, device().simd));
      game.weights = random_weights(size, size);
      check(Lexicon(game, device().simd));
    }
  }
}

TEST(scores_agree_with_plain_loops) {
  for_each_game([](const Lexicon& lexicon) {
    const PatternTable table = PatternTable::of_board(lexicon, {}, 1);
    const Position start = Position::whole(table, kMaxTurns);
    check_scores(start, {});

    const Split split(start, 0);
    if (split.buckets().empty()) return;
    const Bucket& largest = split.buckets().front();
    const AnyTurn board[] = {{table.word(0), AnyTiles::of(largest.pattern, lexicon.length())}};
    check_scores(split.after(largest), board);
    check_scores(Position::whole(PatternTable::of_board(lexicon, board, 1), kMaxTurns), board);
  });
}

TEST(giving_up_early_loses_no_reach_that_matters) {
  for_each_game([](const Lexicon& lexicon) {
    const PatternTable table = PatternTable::of_board(lexicon, {}, 1);
    const Position position = Position::whole(table, kMaxTurns);
    const std::vector<Reach> reaches = position.reaches();
    CHECK_EQUAL(position.highest_reach(Reach(2 * position.weight())), std::ranges::max(reaches));
    for (const Reach needed : {reaches.front(), std::ranges::max(reaches)}) {
      const std::vector<Reach> hasty = position.reaches(needed);
      for (int column = 0; column < table.columns(); ++column) {
        CHECK(hasty[column] == reaches[column] ||
              std::max(hasty[column], reaches[column]) < needed);
      }
    }
  });
}

TEST(narrowed_tables_hold_just_the_guesses_that_the_mode_allows) {
  for (const Mode mode : {Mode::kHard, Mode::kConsistent}) {
    for (const int length : {5, 7}) {
      const std::vector<AnyWord> all = random_words(400, length, 4, 1);
      const Lexicon lexicon({{all.begin(), all.begin() + 150}, all, mode}, device().simd);
      const PatternTable table = PatternTable::of_board(lexicon, {}, 1);
      for (int column = 0; column < table.columns(); column += 37) {
        const Split split(Position::whole(table, kMaxTurns), column);
        for (const Bucket& bucket : split.buckets()) {
          const AnyTurn turn{table.word(column), AnyTiles::of(bucket.pattern, length)};
          const auto allows = [&](const AnyWord& word) { return is_legal(word, turn, mode); };
          std::optional<PatternTable> storage;
          const PatternTable of_board = PatternTable::of_board(lexicon, {&turn, 1}, 1);
          for (const PatternTable* legal :
               {split.after(bucket).with_legal_guesses(storage).table, &of_board}) {
            CHECK_EQUAL(legal->columns(), std::ranges::count_if(all, allows));
            for (int kept = 0; kept < legal->columns(); ++kept) CHECK(allows(legal->word(kept)));
          }
        }
      }
    }
  }
}

}  // namespace neurowordle::solver
