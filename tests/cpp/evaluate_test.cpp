// A tuned evaluator, on the device that the command line names, against the plain model.
#include <algorithm>
#include <random>

#include "support/evaluation_arena.hpp"

using namespace neurowordle;
using namespace neurowordle::test;

TEST(unlike_genomes_play_as_the_plain_model) {
  for (const Tail tail : {Tail::kShared, Tail::kOwn}) {
    Arena(some_answers(150), some_answers(150), 3, tail).replay_under_each_mask();
  }
}

TEST(awkward_numbers_of_actions) {
  for (const int count : {1, 2, 31, 32, 33, 127, 128, 129, 2315, 14855}) {
    const std::vector<Word> actions = sample(bundled_words("guesses-nyt"), count, count);
    std::vector<Word> answers = sample(actions, std::min(count, 12), 1);
    answers.push_back(actions.back());
    for (const Tail tail : {Tail::kShared, Tail::kOwn}) {
      Arena(answers, actions, tail == Tail::kOwn ? 2 : 1, tail).replay_under_each_mask();
    }
  }
}

TEST(the_last_of_the_most_actions_can_be_played) {
  const std::vector<Word> actions = words_over(8);
  CHECK_EQUAL(int(actions.size()), kMaxWords);
  Arena arena({actions.back(), actions.front()}, actions, 1, Tail::kShared);
  const Openers opener = {parse_word("hhhha")};
  arena.request.openers = opener;
  arena.request.mask = Mask::kConsistent;
  std::vector<Half> genome(kNetworkSize);
  genome[Trunk2::kBias + ('h' - 'a')] = to_half(1);
  arena.write(0, genome);
  CHECK_EQUAL(moves(arena.replay().games[0])[1], kMaxWords - 1);
}

TEST(wide_trees_span_many_tiles) {
  const std::vector<Word> answers = bundled_words("answers-original");
  Arena arena(answers, sample(answers, 300, 2), 2, Tail::kOwn);
  CHECK(arena.replay().results[0].boards > 4000);
}

// On the GPU, a batch of up to 256 games has a thread for each, in whole warps.
TEST(awkward_numbers_of_games) {
  Arena arena(some_answers(257), some_answers(100), 1, Tail::kShared);
  for (const int games : {1, 32, 33, 65, 255, 256, 257}) {
    arena.request.answers = std::span(arena.games).first(games);
    arena.request.games = games;
    arena.replay();
  }
}

TEST(masks_hold_for_words_of_few_letters) {
  Arena(sample(words_over(3), 60, 1), words_over(3), 2, Tail::kShared).replay_under_each_mask();
}

TEST(openers_are_shared_or_a_genomes_own) {
  const std::vector<Word> answers = some_answers(60);
  Arena arena(answers, answers, 3, Tail::kShared);
  for (const Openers& openers : {Openers{answers[5]}, Openers{parse_word("salet")},
                                 Openers{parse_word("xylyl"), std::nullopt, answers[59]}}) {
    arena.request.openers = openers;
    arena.replay_under_each_mask();
  }
}

TEST(answers_are_a_genomes_own_and_genomes_any_subset) {
  Arena arena(some_answers(200), some_answers(200), 5, Tail::kOwn);
  const std::vector<int32_t> genomes = {4, 1, 4};
  std::vector<int32_t> answers(3 * 33);
  std::mt19937 random(1);
  for (int32_t& answer : answers) answer = random() % 40;  // with repeats
  arena.request.genomes = genomes;
  arena.request.answers = answers;
  arena.request.games = 33;
  arena.replay_under_each_mask();
  arena.request.shaping = false;
  arena.replay();
}

TEST(the_count_of_actions_may_grow_and_shrink) {
  for (const Tail tail : {Tail::kShared, Tail::kOwn}) {
    Arena arena(some_answers(40), some_answers(300), 2, tail);
    for (const int count : {20, 130, 300, 3}) {
      arena.request.action_count = count;
      arena.replay();
    }
  }
}

TEST(ties_go_to_the_lowest_action) {
  const std::vector<Word> actions = sample(words_over(5), 1000, 1);  // none has a Z
  Arena arena({parse_word("zzzzz")}, actions, 3, Tail::kOwn);
  for (const int slot : arena.slots) {
    std::vector<Half> genome(arena.population.spec().genome_size());
    genome[Trunk2::kBias + ('z' - 'a')] = to_half(float(slot - 1));  // all score 1, 0 or -1
    arena.write(slot, genome);
  }
  const Outcome outcome = evaluate(arena.population, arena.request);
  for (const GameRecord& game : outcome.games) CHECK(moves(game) == indices(kMaxTurns));
}

TEST(an_equal_score_is_not_above_the_answer) {
  const std::vector<Word> actions =
      words({"least", "slate", "stale", "steal", "tales", "teals", "tesla"});
  Arena arena({actions[4]}, actions, 1, Tail::kOwn);
  std::vector<Half> genome = random_genome(0, 1);
  genome.resize(arena.population.spec().genome_size());  // without a tail, anagrams tie
  arena.write(0, genome);
  const Outcome outcome = evaluate(arena.population, arena.request);
  CHECK(moves(outcome.games[0]) == indices(5));
  CHECK_EQUAL(outcome.results[0].log_rank, 0);
}

TEST(one_huge_row_of_the_tail_does_not_blur_the_others) {
  Arena arena(some_answers(40), some_answers(300), 1, Tail::kOwn);
  std::vector<Half> genome = random_genome(300, 1);
  for (int input = 0; input <= Trunk2::kInputs; ++input) {
    genome[Trunk2::row(input) + kPolicySize - 1] = {};  // so the huge value adds to no score
  }
  genome.back() = to_half(30000);
  arena.write(0, genome);
  arena.replay_under_each_mask();
}

TEST(a_hand_built_network_plays_the_expected_words) {
  Arena arena(words({"cider"}), words({"moist", "crane", "racer", "cover", "cider"}), 1,
              Tail::kOwn);
  arena.write(0, letter_loving_genome(5));
  CHECK(moves(arena.replay().games[0]) == std::vector{1, 2, 3, 4});
}

TEST(a_result_does_not_depend_on_its_company) {
  for (const Tail tail : {Tail::kShared, Tail::kOwn}) {
    Arena arena(some_answers(300), some_answers(700), 7, tail);
    const Outcome together = evaluate(arena.population, arena.request);
    for (int index = 6; index >= 0; --index) {
      arena.request.genomes = std::span(arena.slots).subspan(index, 1);
      CHECK(same(evaluate(arena.population, arena.request).results[0], together.results[index]));
    }
  }
}

// On the GPU, the last turn starts from the sums of the fifth only if that has few boards in all.
TEST(a_small_tree_plays_alike_beside_a_wide_one) {
  constexpr int kGames = 250, kFew = 40;
  Arena arena(some_answers(kGames), some_answers(300), 2, Tail::kShared);
  std::vector<int32_t> answers = indices(2 * kGames);
  for (int32_t& answer : answers) answer = answer < kGames ? answer % kFew : answer - kGames;
  arena.request.answers = answers;
  const Outcome together = evaluate(arena.population, arena.request);
  CHECK(together.results[1].boards_by_turn[kMaxTurns - 2] > 128);
  CHECK(together.results[0].boards_by_turn[kMaxTurns - 1] > kFew / 2);

  arena.request.genomes = std::span(arena.slots).first(1);
  arena.request.answers = std::span(answers).first(kGames);
  CHECK(same(arena.replay().results[0], together.results[0]));
}

// On the GPU, many genomes play in six lanes, and set the width of the next evaluation's queries.
TEST(a_result_does_not_depend_on_the_evaluation_before) {
  Arena arena(some_answers(50), some_answers(300), 2, Tail::kShared);
  std::vector<int32_t> genomes(device().cuda ? 601 : 2);
  for (size_t index = 0; index < genomes.size(); ++index) genomes[index] = index % 2;
  for (const Mask mask : kMasks) {
    arena.request.mask = mask;
    const Outcome expected = arena.replay();
    Evaluation large = arena.request;
    large.genomes = genomes;
    for (int round = 0; round < 2; ++round) {
      const Outcome outcome = evaluate(arena.population, large);
      for (size_t index = 0; index < genomes.size(); ++index) {
        CHECK(same(outcome.results[index], expected.results[index % 2]));
      }
    }
  }
}

TEST(each_genome_may_play_a_stretch_of_one_list) {
  Arena arena(some_answers(40), some_answers(40), 3, Tail::kShared);
  const std::vector<int32_t> firsts = {30, 3, 5}, too_late = {31, 0, 0};
  arena.request.games = 10;
  arena.request.first_answers = firsts;
  CHECK_EQUAL(arena.request.answers_of(1)[0], 3);
  arena.replay();
  arena.request.first_answers = too_late;
  CHECK_REFUSED(arena.replay(), "from answer 31");
}

// On the GPU, this takes several passes.
TEST(a_very_large_evaluation_matches_small_ones) {
  Arena arena(some_answers(40), some_answers(40), 3, Tail::kOwn);
  constexpr int kGenomes = 70, kGames = kMaxWords;
  std::vector<int32_t> genomes(kGenomes), answers(kGenomes * kGames);
  Openers openers(kGenomes);
  for (int index = 0; index < kGenomes; ++index) {
    genomes[index] = index % 3;
    openers[index] = arena.population.spec().vocabulary.actions[index / 2];
    for (int game = 0; game < kGames; ++game) answers[index * kGames + game] = (index + game) % 40;
  }
  Evaluation request{genomes, answers, kGames, openers, 40, Mask::kRepeat, false};
  const Outcome together = evaluate(arena.population, request);
  for (const int index : {0, 34, 35, 69}) {
    request.genomes = std::span(genomes).subspan(index, 1);
    request.answers = std::span(answers).subspan(index * kGames, kGames);
    request.openers = std::span(openers).subspan(index, 1);
    const Outcome alone = evaluate(arena.population, request);
    CHECK(same(alone.results[0], together.results[index]));
    CHECK(moves(alone.games.back()) == moves(together.games[(index + 1) * kGames - 1]));
  }
}

// A GPU records a request that recurs, and replays it for other genomes and answers.
TEST(a_request_that_recurs_matches_small_ones) {
  for (const Tail tail : {Tail::kShared, Tail::kOwn}) {
    Arena arena(some_answers(200), some_answers(300), 7, tail);
    Arena twin(some_answers(200), some_answers(300), 7, tail);
    for (int round = 0; round < (device().cuda ? 10 : 1); ++round) {
      const std::vector<int32_t> answers = indices(90, round);
      arena.request.answers = answers;
      arena.request.games = int(answers.size());
      arena.request.action_count = round < 5 ? 300 : 250;
      std::vector<int32_t> many(device().cuda ? 1001 : 1);
      for (int i = 0; int32_t& slot : many) slot = (i++ + round) % 7;
      Evaluation large = arena.request;
      large.genomes = many;
      // Another population plays the few, so that the large requests follow each other.
      const Outcome outcome = evaluate(arena.population, large);
      const Outcome small = evaluate(twin.population, arena.request);
      for (size_t i = 0; i < many.size(); ++i) {
        CHECK(same(outcome.results[i], small.results[many[i]]));
      }
    }
  }
}

TEST(a_genome_that_is_not_finite_loses_every_game_and_harms_no_other) {
  Arena arena(some_answers(50), some_answers(50), 5, Tail::kOwn);
  const Outcome healthy = evaluate(arena.population, arena.request);
  std::vector<Half> genome = random_genome(50, 0);
  genome.back() = to_half(NAN);
  arena.write(0, genome);
  genome = random_genome(50, 1);
  genome[Trunk1::kBias] = to_half(-INFINITY);
  arena.write(1, genome);
  arena.write(2, std::vector(genome.size(), to_half(kLargestHalf)));  // its activations overflow

  const Outcome outcome = evaluate(arena.population, arena.request);
  for (const int slot : {0, 1, 2}) {
    CHECK(!outcome.results[slot].finite);
    CHECK_EQUAL(outcome.results[slot].histogram[kLostGame - 1], 50);
    CHECK_EQUAL(int(outcome.games[slot * 50].guesses), kLostGame);
  }
  for (const int slot : {3, 4}) CHECK(same(outcome.results[slot], healthy.results[slot]));
}

TEST(bad_requests_are_refused) {
  Arena arena(some_answers(10), some_answers(10), 3, Tail::kShared);
  const auto with = [&](const auto& change) {
    Evaluation request = arena.request;
    change(request);
    evaluate(arena.population, request);
  };
  const std::vector<int32_t> past_the_end = indices(10, 1);
  const Openers two(2);
  CHECK_REFUSED(with([&](Evaluation& e) { e.genomes = past_the_end; }), "slot 3");
  CHECK_REFUSED(with([&](Evaluation& e) { e.answers = past_the_end; }), "answer 10");
  CHECK_REFUSED(with([&](Evaluation& e) { e.games = 4; }), "a row for each");
  CHECK_REFUSED(with([&](Evaluation& e) { e.games = 0; }), "games");
  CHECK_REFUSED(with([&](Evaluation& e) { e.openers = two; }), "opener");
  CHECK_REFUSED(with([&](Evaluation& e) { e.action_count = 11; }), "action count");
  CHECK_REFUSED(Vocabulary({}, some_answers(1)), "empty");
  CHECK_REFUSED(Vocabulary(some_answers(1), words({"crane", "crane"})), "twice");
}
