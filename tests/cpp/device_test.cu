// The rules, the plain model and the arena, run on the GPU, and sharing it with other code.
#include <atomic>
#include <thread>

#include "common/cuda/graph.cuh"
#include "support/arena_boards.hpp"
#include "support/evaluation_arena.hpp"
#include "support/plain_rules.hpp"

using namespace neurowordle;
using namespace neurowordle::test;
using cuda::DeviceBuffer;
using cuda::Stream;

__global__ void feedback_kernel(const Word* guesses, const Word* answers, int answer_count,
                                Tiles* table) {
  for (int answer = threadIdx.x; answer < answer_count; answer += blockDim.x) {
    table[size_t(blockIdx.x) * answer_count + answer] =
        feedback(guesses[blockIdx.x], answers[answer]);
  }
}

// Builds a game on the device, and lets the network play it to the end.
__global__ void play_kernel(const Half* genome, OutputEmbedding embedding, Mask mask, Word answer,
                            Board* played) {
  WordleGrid grid(answer);
  while (!grid.is_over()) {
    const int action = choose_action(genome, embedding, grid, mask);
    if (action == kNoAction) break;
    grid.play(embedding.actions[action]);
  }
  *played = grid;
}

static Board play_on_device(const std::vector<Half>& genome, const std::vector<Word>& actions,
                            Mask mask, const Word& answer) {
  const Stream stream;
  DeviceBuffer<Half> device_genome;
  DeviceBuffer<Word> device_actions;
  DeviceBuffer<Board> device_board;
  const Half* genes = device_genome.assign(genome, stream);
  const OutputEmbedding embedding{device_actions.assign(actions, stream), genes + kNetworkSize,
                                  int(actions.size())};
  stream.launch(play_kernel, {1, 1}, genes, embedding, mask, answer, device_board.reserve(1));
  Board board;
  stream.download(device_board.data(), 1, &board);
  return board;
}

static std::string transcript(const Board& board) {
  std::string text;
  for (const Turn& turn : std::span(board.turns.begin(), board.turn_count)) {
    text += format_word(turn.guess) + ":" + format_tiles(turn.tiles) + " ";
  }
  return text;
}

TEST(feedback_agrees_with_plain_rules_on_every_pair) {
  const std::vector<Word> guesses = bundled_words("guesses-original"),
                          answers = bundled_words("answers-original");
  std::vector<Tiles> table(guesses.size() * answers.size());
  CHECK_EQUAL(table.size(), size_t{30'030'180});
  const Stream stream;
  DeviceBuffer<Word> device_guesses, device_answers;
  DeviceBuffer<Tiles> device_table;
  stream.launch(feedback_kernel, {unsigned(guesses.size()), 256},
                device_guesses.assign(guesses, stream), device_answers.assign(answers, stream),
                int(answers.size()), device_table.reserve(table.size()));
  stream.download(device_table.data(), table.size(), table.data());

  const std::vector<std::string> answer_texts = texts(answers);
  const Tiles* tiles = table.data();
  for (const std::string& guess : texts(guesses)) {
    for (const std::string& answer : answer_texts) {
      if (tiles++->pattern != plain_feedback(guess, answer)) FAIL(guess, " against ", answer);
    }
  }
}

TEST(a_hand_built_network_plays_the_expected_words) {
  const std::vector<Word> actions = words({"moist", "crane", "racer", "cover", "cider"});
  const std::vector<Half> genome = letter_loving_genome(5);
  const auto game = [&](Mask mask, const char* answer) {
    return transcript(play_on_device(genome, actions, mask, parse_word(answer)));
  };
  CHECK_EQUAL(game(Mask::kRepeat, "cider"), "crane:gybby racer:bbygg cover:gbbgg cider:ggggg ");
  CHECK_EQUAL(game(Mask::kHard, "cider"), "crane:gybby cover:gbbgg cider:ggggg ");
  CHECK_EQUAL(game(Mask::kConsistent, "lumpy"), "crane:bbbbb moist:ybbbb ");
}

TEST(a_random_network_plays_as_on_the_host) {
  const std::vector<Word> actions = sample(bundled_words("answers-original"), 33, 1);
  const std::vector<Half> genome = random_genome(33, 2);
  const OutputEmbedding embedding{actions.data(), &genome[kNetworkSize], 33};
  for (const Mask mask : {Mask::kRepeat, Mask::kHard, Mask::kConsistent}) {
    WordleGrid grid(actions[7]);
    while (!grid.is_over()) grid.play(actions[choose_action(genome.data(), embedding, grid, mask)]);
    CHECK_EQUAL(transcript(play_on_device(genome, actions, mask, grid.answer)), transcript(grid));
  }
}

TEST(an_arena_gives_the_same_costs_as_on_the_host) {
  const std::vector<Word> answers = bundled_words("answers-original"),
                          words = sample(answers, 600, 1);
  const ArenaBoards boards(answers, words, 30);
  const Stream stream;
  for (const Mask mask : {Mask::kRepeat, Mask::kHard, Mask::kConsistent}) {
    for (const int actions : {1, 33, 577}) {
      training::Arena arena(answers, words, actions, mask, 2, "");
      std::vector<float> expected(boards.plain.size() * actions), costs(expected.size());
      std::vector<int32_t> expected_counts(boards.plain.size()), counts(boards.plain.size());
      arena.cost(boards.numbered(), boards.values, expected.data(), expected_counts.data());
      DeviceBuffer<float> table;
      arena.cost_on_gpu(boards.numbered(), boards.values, table.assign(costs, stream),
                        counts.data());
      stream.download(table.data(), costs.size(), costs.data());
      CHECK(costs == expected);
      CHECK(counts == expected_counts);
    }
  }
}

__global__ void append_digit_kernel(int* number, int digit) {
  cuda::take_turn(true);
  *number = 10 * *number + digit;
}

TEST(a_key_that_recurs_gets_a_graph_whose_chain_keeps_its_order) {
  const Stream stream;
  DeviceBuffer<int> number;
  number.assign(std::vector{0}, stream);
  cuda::GraphCache<int, 1> graphs;
  int builds = 0, digits = 0;
  const auto try_launch = [&](int key) {
    return graphs.try_launch(key, stream, [&](cudaGraph_t graph) {
      const cuda::Chain chain(graph);
      chain.launch(append_digit_kernel, {1, 1}, number.data(), key);
      chain.launch_early(append_digit_kernel, {1, 1}, number.data(), 9);
      ++builds;
    });
  };
  CHECK(!try_launch(1) && try_launch(1) && try_launch(1));
  CHECK(!try_launch(2) && try_launch(2));
  stream.download(number.data(), 1, &digits);
  CHECK_EQUAL(digits, 191929);
  CHECK_EQUAL(builds, 2);
}

// Each of these evaluations recurs, and so gets graphs of its own.
TEST(another_thread_may_wait_for_the_whole_device) {
  Arena arena(some_answers(20), some_answers(100), 1, Tail::kShared);
  const std::vector<int32_t> many(4 * cuda::multiprocessor_count(), 0);
  std::atomic<int> refusals = 0;
  const std::jthread waiter([&](std::stop_token stop) {
    while (!stop.stop_requested()) refusals += cudaDeviceSynchronize() != cudaSuccess;
  });
  for (arena.request.action_count = 97; arena.request.action_count <= 100;
       ++arena.request.action_count) {
    const GenomeResult expected = evaluate(arena.population, arena.request).results[0];
    Evaluation large = arena.request;
    large.genomes = many;
    for (int time = 0; time < 6; ++time) {
      CHECK(same(evaluate(arena.population, large).results.back(), expected));
    }
  }
  CHECK_EQUAL(refusals.load(), 0);
}
