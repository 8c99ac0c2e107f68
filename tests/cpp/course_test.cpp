// Start boards, forced guesses, limits and figures by turn, on the device that the command line
// names, against the plain model.
#include <random>

#include "support/evaluation_arena.hpp"

using namespace neurowordle;
using namespace neurowordle::test;

namespace {

// Games with seeded start boards that are legal under the request's mask. Answers and boards
// repeat, since both come from short lists.
class Batch {
 public:
  struct Shape {
    int games;
    int rows_of_answers = 1, rows_of_starts = 1;  // 1 if the genomes share them
    int fewest_rows = 0, most_rows = kTurnSlots;
    int words = 6;  // the guesses are the last so many actions and other words
  };

  Batch(Arena& arena, const Shape& shape, unsigned seed) : random_(seed) {
    const Vocabulary& vocabulary = arena.population.spec().vocabulary;
    Evaluation& request = arena.request;
    std::vector<Word> guesses = vocabulary.actions;
    guesses.insert(guesses.end(), others_.begin(), others_.end());
    answers_.resize(shape.rows_of_answers * shape.games);
    for (int32_t& answer : answers_) answer = below(int(vocabulary.answers.size()));

    starts_.assign(shape.rows_of_starts * shape.games * shape.most_rows, kNoAction);
    for (int game = 0; game < shape.rows_of_starts * shape.games; ++game) {
      std::vector<WordleGrid> grids;  // one for each answer that this start meets
      for (size_t at = game % answers_.size(); at < answers_.size();
           at += shape.rows_of_starts * shape.games) {
        grids.emplace_back(vocabulary.answers[answers_[at]]);
      }
      const int rows = shape.fewest_rows + below(shape.most_rows - shape.fewest_rows + 1);
      for (int tries = 0; tries < 20 && grids[0].turn_count < rows; ++tries) {
        const int index = int(guesses.size()) - 1 - below(shape.words);
        if (!suits(guesses[index], grids, request.mask)) continue;
        starts_[game * shape.most_rows + grids[0].turn_count] = index;
        for (WordleGrid& grid : grids) grid.play(guesses[index]);
      }
    }
    request.answers = answers_;
    request.games = shape.games;
    request.starts = starts_;
    request.start_width = shape.most_rows;
    request.other_words = others_;
  }

 private:
  int below(int count) { return int(random_() % count); }

  static bool suits(const Word& guess, const std::vector<WordleGrid>& grids, Mask mask) {
    return std::ranges::all_of(grids, [&](const WordleGrid& grid) {
      return !(guess == grid.answer) &&
             (mask == Mask::kRepeat || is_allowed(guess, grid, Mask::kHard));
    });
  }

  std::mt19937 random_;
  std::vector<Word> others_ = words({"salet", "xylyl"});
  std::vector<int32_t> answers_, starts_;
};

Arena small_arena(Tail tail = Tail::kShared, int size = 2) {
  return Arena(some_answers(40), some_answers(40), size, tail);
}

}  // namespace

TEST(start_boards_of_every_length_play_as_the_plain_model) {
  for (const Tail tail : {Tail::kShared, Tail::kOwn}) {
    for (const Mask mask : kMasks) {
      Arena arena = small_arena(tail);
      arena.request.mask = mask;
      arena.request.by_turn = tail == Tail::kShared;
      const Batch batch(arena, {.games = 70, .words = mask == Mask::kRepeat ? 6 : 42}, 1);
      arena.replay();
    }
  }
}

TEST(any_mix_of_starts_openers_and_limits_plays_as_the_plain_model) {
  Arena arena = small_arena();
  const std::vector<Word>& actions = arena.population.spec().vocabulary.actions;
  std::mt19937 random(1);
  const auto between = [&](int low, int high) { return low + int(random() % (high - low + 1)); };
  for (int trial = 0; trial < 40; ++trial) {
    Evaluation& request = arena.request;
    request.mask = kMasks[between(0, 2)];
    request.depth = between(1, kMaxTurns);
    request.own_turns = between(0, 1) ? between(1, 2) : kMaxTurns;
    request.by_turn = between(0, 1);
    request.shaping = between(0, 2) > 0;
    request.opener_width = between(1, 3);
    Openers openers(2 * request.opener_width);
    for (int genome = 0; genome < 2; ++genome) {
      for (int turn = between(0, request.opener_width) - 1; turn >= 0; --turn) {
        openers[genome * request.opener_width + turn] = actions[between(34, 39)];
      }
    }
    request.openers = openers;
    Batch::Shape shape{between(1, 24), between(1, 2), between(1, 2)};
    shape.most_rows = between(0, request.depth - 1);
    shape.fewest_rows = between(0, shape.most_rows);
    const Batch batch(arena, shape, trial);
    arena.replay();
  }
}

TEST(a_forced_guess_that_the_network_would_choose_shares_its_board) {
  Arena arena = small_arena(Tail::kShared, 1);
  const Outcome free = arena.replay();
  std::vector<int32_t> answers, starts;
  for (const int game : arena.games) {
    for (int rows = 0; rows < std::min(3, int(free.games[game].guesses)); ++rows) {
      answers.push_back(game);
      for (int row = 0; row < 2; ++row) {
        starts.push_back(row < rows ? free.games[game].actions[row] : kNoAction);
      }
    }
  }
  arena.request.answers = answers;
  arena.request.games = int(answers.size());
  arena.request.starts = starts;
  arena.request.start_width = 2;
  arena.request.by_turn = true;
  const Outcome started = arena.replay();
  CHECK(std::ranges::equal(started.results[0].boards_by_turn, free.results[0].boards_by_turn));
  for (size_t game = 0; game < answers.size(); ++game) {
    CHECK(moves(started.games[game]) == moves(free.games[answers[game]]));
  }
}

TEST(a_limit_cuts_games_short_and_figures_change_nothing) {
  Arena arena(some_answers(300), some_answers(300), 3, Tail::kShared);
  const Outcome whole = evaluate(arena.population, arena.request);
  for (const bool by_turn : {false, true}) {
    for (int depth = 1; depth <= kMaxTurns; ++depth) {
      arena.request.by_turn = by_turn;
      arena.request.depth = depth;
      const Outcome cut = evaluate(arena.population, arena.request);
      for (size_t game = 0; game < cut.games.size(); ++game) {
        std::vector<int> expected = moves(whole.games[game]);
        expected.resize(std::min<size_t>(expected.size(), depth));
        CHECK(moves(cut.games[game]) == expected);
      }
      for (const int slot : arena.slots) {
        const GenomeResult &ours = cut.results[slot], &theirs = whole.results[slot];
        CHECK(depth == kMaxTurns ? same(ours, theirs)
                                 : ours.boards_by_turn[depth] == theirs.boards_by_turn[depth]);
      }
    }
  }
}

TEST(an_opener_may_fill_the_board_and_win) {
  Arena arena = small_arena();
  const std::vector<Word>& actions = arena.population.spec().vocabulary.actions;
  const Openers openers(actions.begin(), actions.begin() + kMaxTurns);
  arena.request.openers = openers;
  arena.request.opener_width = kMaxTurns;
  arena.request.by_turn = true;
  CHECK_EQUAL(arena.replay().results[0].wins, kMaxTurns);
}

// Far more than the 243 boards that one opener can leave.
TEST(every_game_may_have_a_first_row_of_its_own) {
  Arena arena(some_answers(200), some_answers(200), 2, Tail::kShared);
  arena.request.own_turns = 1;
  const Batch batch(arena, {.games = 700, .fewest_rows = 1, .most_rows = 1, .words = 200}, 1);
  CHECK(arena.replay().results[0].boards_by_turn[1] > 500);
}

// On the GPU, this takes several passes, and the boards' table does not fit in shared memory.
TEST(a_very_large_batch_of_starts_matches_small_ones) {
  Arena arena = small_arena(Tail::kOwn, 1);
  constexpr int kGenomes = 40, kGames = kMaxWords;
  const std::vector<int32_t> genomes(kGenomes);
  const Batch batch(arena, {kGames, 1, kGenomes, 0, 1, 3}, 1);
  Evaluation& request = arena.request;
  request.genomes = genomes;
  request.shaping = false;
  request.by_turn = true;
  request.own_turns = 2;
  const Outcome together = evaluate(arena.population, request);
  request.genomes = arena.slots;
  request.starts = request.starts.last(kGames);
  const Outcome alone = arena.replay();
  CHECK(same(alone.results[0], together.results.back()));
  CHECK(std::ranges::equal(alone.by_turn[0].boards, together.by_turn.back().boards));
  CHECK(moves(alone.games.back()) == moves(together.games.back()));
}

TEST(a_genome_that_is_not_finite_has_no_figures) {
  Arena arena = small_arena();
  arena.write(0, std::vector(kNetworkSize, to_half(kLargestHalf)));
  arena.request.by_turn = true;
  const Batch batch(arena, {.games = 30}, 1);
  const Outcome outcome = evaluate(arena.population, arena.request);
  CHECK(!outcome.results[0].finite && outcome.results[1].finite);
  CHECK_EQUAL(std::ranges::max(outcome.by_turn[0].games), 0);
  CHECK(std::ranges::max(outcome.by_turn[1].games) > 0);
}

TEST(bad_courses_are_refused) {
  const std::vector<Word> list = words({"cigar", "crane", "sloth"});
  Arena arena(words({"cigar"}), list, 1, Tail::kShared);
  const auto start = [&](const std::vector<int32_t>& rows, Mask mask = Mask::kRepeat) {
    Evaluation request = arena.request;
    request.starts = rows;
    request.start_width = int(rows.size());
    request.mask = mask;
    evaluate(arena.population, request);
  };
  CHECK_REFUSED(start({1, 0}), "game 0 (crane,cigar) is finished");
  CHECK_REFUSED(start({1, 2, 1, 2, 1, 2}), "leaves none of 6 turns");
  CHECK_REFUSED(start({1, 2}, Mask::kHard), "'sloth' breaks hard mode");
  CHECK_REFUSED(start({3}), "3 is not one of the 3 actions");
  CHECK_REFUSED(start({kOutsideAction}), "-2 is not one");
  CHECK_REFUSED(start({kNoAction, 1}), "follows -1");
  arena.request.depth = 1;
  CHECK_REFUSED(start({1}), "leaves none of 1");
  arena.request.depth = 0;
  CHECK_REFUSED(start({}), "depth must be");
}
