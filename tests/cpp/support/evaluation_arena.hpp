// What the evaluator's tests share.
#pragma once

#include <algorithm>

#include "support/fixtures.hpp"
#include "support/harness.hpp"
#include "support/replay.hpp"

namespace neurowordle::test {

constexpr Mask kMasks[] = {Mask::kRepeat, Mask::kHard, Mask::kConsistent};
enum class Tail { kShared, kOwn };
using Openers = std::vector<std::optional<Word>>;

// Unlike random genomes, and a request that has them all play every answer.
struct Arena {
  Arena(const std::vector<Word>& answers, const std::vector<Word>& actions, int size, Tail tail)
      : population({Vocabulary(answers, actions), shared_tail(int(actions.size()), tail), size},
                   device()),
        slots(indices(size)),
        games(indices(int(answers.size()))),
        request{.genomes = slots,
                .answers = games,
                .games = int(games.size()),
                .openers = {},
                .action_count = int(actions.size()),
                .mask = Mask::kRepeat,
                .shaping = true} {
    for (const int slot : slots) write(slot, random_genome(int(actions.size()), slot));
  }

  static std::vector<Half> shared_tail(int action_count, Tail tail) {
    if (tail == Tail::kOwn) return {};
    const std::vector<Half> genome = random_genome(action_count, 99);
    return {genome.begin() + kNetworkSize, genome.end()};
  }

  void write(int slot, const std::vector<Half>& genome) {
    population.write(indices(1, slot), std::span(genome).first(population.spec().genome_size()));
  }

  Outcome replay() { return evaluate_and_replay(population, request); }

  void replay_under_each_mask() {
    for (const Mask mask : kMasks) {
      request.mask = mask;
      replay();
    }
  }

  Population population;
  std::vector<int32_t> slots, games;
  Evaluation request;
};

inline std::vector<Word> some_answers(int count, unsigned seed = 1) {
  return sample(bundled_words("answers-original"), count, seed);
}

inline bool same(const GenomeResult& a, const GenomeResult& b) {
  return std::ranges::equal(a.histogram, b.histogram) &&
         std::ranges::equal(a.boards_by_turn, b.boards_by_turn) && a.opener == b.opener &&
         a.log_answers_left == b.log_answers_left && a.log_rank == b.log_rank &&
         a.finite == b.finite && std::ranges::equal(a.stopped, b.stopped);
}

inline std::vector<int> moves(const GameRecord& game) {
  return {game.actions, std::find(game.actions, game.actions + kMaxTurns, kNoAction)};
}

}  // namespace neurowordle::test
