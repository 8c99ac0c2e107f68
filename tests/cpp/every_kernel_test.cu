// Runs every kernel, and each of its paths, on inputs that are small enough for
// scripts/sanitize-gpu. A new kernel needs a case here.
#include "common/cuda/runtime.cuh"
#include "moves/search.hpp"
#include "support/arena_boards.hpp"
#include "support/evaluation_arena.hpp"

using namespace neurowordle;
using namespace neurowordle::test;

// Three blocks of actions, the last of them partly filled.
constexpr int kActions = 300;

TEST(plain_games) {
  for (const Tail tail : {Tail::kShared, Tail::kOwn}) {
    Arena arena(some_answers(140), some_answers(kActions), 2, tail);
    arena.replay();
    arena.request.mask = Mask::kConsistent;
    arena.request.shaping = false;
    arena.replay();
  }
}

TEST(the_last_turn_from_the_sums_of_the_fifth) {
  Arena arena(some_answers(20), some_answers(kActions), 2, Tail::kShared);
  CHECK(arena.replay().results[0].boards_by_turn[kMaxTurns - 1] > 0);
}

TEST(start_boards_limits_and_figures_by_turn) {
  Arena arena(some_answers(4), some_answers(kActions, 2), 2, Tail::kShared);
  const std::vector<int32_t> starts = {0, 1, 0, kNoAction, 2, 3, kNoAction, kNoAction};
  arena.request.starts = starts;
  arena.request.start_width = 2;
  arena.request.own_turns = 2;
  arena.request.by_turn = true;
  arena.replay();
}

TEST(levels_too_wide_for_shared_memory) {
  Arena arena(sample(bundled_words("guesses-nyt"), 5000, 1), some_answers(100), 1, Tail::kShared);
  CHECK(evaluate(arena.population, arena.request).results[0].boards_by_turn[kMaxTurns - 1] > 1280);
  arena.request.by_turn = true;
  CHECK(evaluate(arena.population, arena.request).results[0].finite);
}

// The third time runs as a graph. With shaping, the request would change after the first.
TEST(a_crowd_of_lanes_with_more_bundles_than_blocks) {
  Arena arena(some_answers(3), some_answers(100), 1, Tail::kShared);
  const std::vector<int32_t> genomes(4 * cuda::multiprocessor_count() + 3, 0);
  arena.request.genomes = genomes;
  arena.request.depth = 1;
  arena.request.shaping = false;
  for (int time = 0; time < 3; ++time) {
    const Outcome outcome = evaluate(arena.population, arena.request);
    for (const GenomeResult& result : outcome.results) CHECK(same(result, outcome.results[0]));
  }
}

TEST(a_crowd_of_lanes_in_one_workspace) {
  Arena arena(some_answers(3), some_answers(100), 1, Tail::kShared);
  const std::vector<int32_t> genomes(3 * cuda::multiprocessor_count(), 0);
  const GenomeResult expected = arena.replay().results[0];
  CHECK(expected.boards_by_turn[kMaxTurns - 1] > 0);
  arena.request.genomes = genomes;
  for (const GenomeResult& result : evaluate(arena.population, arena.request).results) {
    CHECK(same(result, expected));
  }
}

// A large evaluation sets the width of the next one's queries. Copies of a game share its boards,
// which makes them wider.
TEST(queries_of_each_width) {
  Arena arena(some_answers(2), some_answers(100), 1, Tail::kShared);
  const std::vector<int32_t> genomes(cuda::multiprocessor_count() + 1, 0);
  for (const int copies : {1, 2, 4}) {
    std::vector<int32_t> answers(copies, 1);
    arena.request.answers = answers;
    arena.request.games = copies;
    Evaluation large = arena.request;
    large.genomes = genomes;
    large.depth = 2;
    evaluate(arena.population, large);
    arena.replay();
  }
}

TEST(breeding_and_adamw) {
  Arena arena(some_answers(5), some_answers(5), 4, Tail::kOwn);
  Population& population = arena.population;
  const size_t size = population.spec().genome_size();
  const std::vector<int32_t> children = {2, 3}, parents = {0, 1, 0, 1};
  const std::vector<float> weights(4, 0.5f), mirrored = {1, -1};
  const std::vector<uint32_t> streams = {0, 0};
  BreedingPlan plan{{.parents_per_child = 2}, children, parents, weights, streams, mirrored};
  for (float& sigma : plan.sigma) sigma = 0.1f;
  population.breed(plan);
  plan.crossover = Crossover::kPerNeuron;
  plan.tail_share = plan.weight_share = 0.5f;
  population.breed(plan);

  const std::vector<float> gradient = population.combine(children, mirrored);
  const AdamWStep step{0.5f, 0.5f, 0.9f, 0.1f, plan.sigma, plan.sigma};
  const Moments start{1, 0.25f, 0.5f};
  population.write_moments(std::vector(size, start));
  population.descend(0, children, mirrored, step);
  const std::vector<Moments> moments = population.read_moments();
  for (size_t gene = 0; gene < size; ++gene) {
    CHECK_EQUAL(moments[gene].centre, step(start, gradient[gene], int(gene)).centre);
  }
}

TEST(breeding_ahead) {
  Arena arena(some_answers(30), some_answers(30), 5, Tail::kShared);
  Population& population = arena.population;
  const std::vector<int32_t> pair = {0, 1}, children = {2, 3}, ranks = {0, 1}, centre = {4, 4};
  const std::vector<float> ones = {1, 1};
  const std::vector<uint32_t> streams = {0, 1};
  BreedingPlan plan{{.parents_per_child = 1}, children, ranks, ones, streams, ones};
  const Grading grading{.shaping_weight = 1, .opener_weight = 2};
  arena.request.genomes = pair;
  population.write_moments(std::vector(kNetworkSize, Moments{1, 0.25f, 0.5f}));
  population.start(arena.request);
  population.breed_by_rank(plan, grading);
  plan.parents = centre;
  const AdamWStep step{0.5f, 0.5f, 0.9f, 0.1f, {}, {}};
  population.breed_after_step(plan, grading, step);

  const std::vector<GenomeResult> results = population.finish();
  CHECK(grading.fitness(results[0]) != grading.fitness(results[1]));
  const bool is_second_better = grading.fitness(results[1]) < grading.fitness(results[0]);
  CHECK_EQUAL(population.ranking()[0], int(is_second_better));
  const float slope = is_second_better ? 1 : -1;
  population.start(arena.request);
  population.descend(3, pair, std::vector{slope, -slope}, step);
  CHECK(population.is_ahead());
}

TEST(genomes_from_a_gpu_array) {
  Arena arena(some_answers(5), some_answers(5), 1, Tail::kOwn);
  const std::vector<Half> genome = random_genome(5, 7);
  const cuda::Stream stream;
  cuda::DeviceBuffer<Half> array;
  arena.population.write(arena.slots, DeviceArray{array.assign(genome, stream), false});
  std::vector<Half> stored(genome.size());
  arena.population.read(arena.slots, stored);
  CHECK(std::ranges::equal(stored, genome, {}, &Half::bits, &Half::bits));
}

TEST(a_generation_of_the_move_search) {
  const std::vector<Word> answers = some_answers(130);
  const std::vector<Half> genome = random_genome(130, 7);
  const std::vector<Half> tail(genome.begin() + kNetworkSize, genome.end());
  moves::Search search({Vocabulary(answers, answers), {}, tail, Mask::kHard, 3, 80}, device());
  moves::State state = search.read();
  for (int gene = 0; gene < kNetworkSize; ++gene) state.centre[gene] = to_float(genome[gene]);
  search.write(state);
  const std::vector<moves::Game> games = {
      {0, {{-1, -1, -1, -1, -1}}}, {1, {{2, -1, -1, -1, -1}}}, {129, {{1, 2, 3, 4, 5}}}};
  const moves::PerLayer small{{0.1f, 0.1f, 0.1f, 0.1f, 0.1f}};
  moves::TrialSettings trial{.sigmas = small};
  trial.rank_weight = 1;
  const std::vector<int32_t> chosen =
      search.advance(games, trial, {.sizes = small, .radii = small});
  CHECK_EQUAL(chosen[2], search.outcomes()[2 * 80].move);
  CHECK(search.read().centre != state.centre);
}

TEST(the_costs_of_an_arena) {
  const std::vector<Word> answers = some_answers(200);
  const ArenaBoards boards(answers, answers, 5);
  training::Arena arena(answers, answers, 150, Mask::kHard, 1, "");
  std::vector<float> expected(boards.plain.size() * 150), costs(expected.size());
  std::vector<int32_t> counts(boards.plain.size());
  arena.cost(boards.numbered(), boards.values, expected.data(), counts.data());
  const cuda::Stream stream;
  cuda::DeviceBuffer<float> table;
  arena.cost_on_gpu(boards.numbered(), boards.values, table.reserve(costs.size()), counts.data());
  stream.download(table.data(), costs.size(), costs.data());
  CHECK(costs == expected);
}
