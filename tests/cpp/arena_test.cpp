#include <map>

#include "support/arena_boards.hpp"
#include "support/fixtures.hpp"
#include "support/harness.hpp"

using namespace neurowordle;
using namespace neurowordle::test;

constexpr double kRounding = 1e-5;  // of values to whole units, and of the sum to float

static double plain_cost(const Word& guess, const Board& board, const std::vector<Word>& answers,
                         const std::vector<float>& values) {
  std::map<int, int> buckets;
  double count = 0, total = 0;
  for (const Word& answer : answers) {
    if (!is_allowed(answer, board, Mask::kConsistent)) continue;
    ++count;
    if (answer != guess) ++buckets[feedback(guess, answer).pattern];
  }
  for (const auto& [pattern, size] : buckets) {
    total += size * values[board.turn_count * answers.size() + size - 1];
  }
  return 1 + total / count;
}

TEST(costs_are_those_of_the_plain_rules) {
  const std::vector<Word> answers = sample(words_over(3), 100, 1),
                          words = sample(words_over(3), 140, 2);
  const ArenaBoards boards(answers, words, 18);
  for (const Mask mask : {Mask::kRepeat, Mask::kHard, Mask::kConsistent}) {
    for (const int actions : {1, 33, 130}) {
      const training::Arena arena(answers, words, actions, mask, 2, "");
      std::vector<float> costs(boards.plain.size() * actions);
      std::vector<int32_t> counts(boards.plain.size());
      arena.cost(boards.numbered(), boards.values, costs.data(), counts.data());
      for (size_t at = 0; at < costs.size(); ++at) {
        const Board& board = boards.plain[at / actions];
        const Word& guess = words[at % actions];
        if (is_allowed(guess, board, mask)) {
          CHECK_NEAR(costs[at], plain_cost(guess, board, answers, boards.values), kRounding);
        } else {
          CHECK(std::isinf(costs[at]));
        }
      }
    }
  }
}
