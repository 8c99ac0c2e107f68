// The move search, on the device that the command line names, against plain loops.
#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "moves/search.hpp"
#include "support/fixtures.hpp"
#include "support/harness.hpp"

using namespace neurowordle;
using namespace neurowordle::moves;
using namespace neurowordle::test;

namespace {

// The GPU rounds activations to fp16, so scores this close, as a share of their range, may swap.
constexpr double kNearTie = 2e-3;
// The same for the step's matrices, as a share of a layer's change.
constexpr double kStepTolerance = 0.02;

using Values = std::vector<float>;

// Games of 0 to 5 rows. Some answers and some forced guesses are no actions.
struct Scene {
  Scene(int action_count, Mask mask, int boards, int mutants)
      : genome(random_genome(action_count, 3)),
        spec{Vocabulary({all.begin() + 5, all.end()}, {all.begin(), all.begin() + action_count}),
             words({"salet", "qajaq"}),
             {genome.begin() + kNetworkSize, genome.end()},
             mask,
             boards,
             mutants},
        search(spec, device()) {
    std::mt19937 random(5);
    std::normal_distribution<float> normal(0, 0.05f);
    for (int gene = 0; gene < kNetworkSize; ++gene) {
      start.centre.push_back(to_float(genome[gene]));
      start.momentum.push_back(normal(random));
    }
    search.write(start);
    while (int(games.size()) < boards) {
      Game game{int(random() % spec.vocabulary.answers.size()), {{-1, -1, -1, -1, -1}}};
      for (size_t row = 0; row < games.size() % kMaxTurns; ++row) {
        game.guesses[row] =
            int(random() % 4 ? random() % action_count : action_count + random() % 2);
      }
      games.push_back(game);
    }
  }

  Board board_of(const Game& game) const {
    const int actions = int(spec.vocabulary.actions.size());
    WordleGrid grid(spec.vocabulary.answers[game.answer]);
    for (const int guess : game.guesses) {
      if (guess >= 0) grid.play(guess < actions ? all[guess] : spec.other_words[guess - actions]);
    }
    return grid;
  }

  std::vector<Word> candidates(const Board& board) const {
    std::vector<Word> found = spec.vocabulary.answers;
    for (int row = 0; row < board.turn_count; ++row) {
      std::erase_if(found,
                    [&](const Word& word) { return !is_consistent(word, board.turns[row]); });
    }
    return found;
  }

  bool is_leap(int board) const {
    return candidates(board_of(games[board])).size() >= 3 &&
           radius_uniform(trial.signs(board, 0, 0)[0]) < 0.5f;
  }

  float sign(int board, int mutant, int neuron) const {
    const uint32_t bits = trial.signs(board, mutant / 2, neuron / 128)[neuron % 128 / 32];
    return mutant < 2 ? 0 : (bits >> neuron % 32 & 1) == uint32_t(mutant % 2) ? 1 : -1;
  }

  std::vector<Word> all = sample(bundled_words("answers-original"), 300, 1);
  std::vector<Half> genome;
  Spec spec;
  Search search;
  State start;
  std::vector<Game> games;
  TrialSettings trial{.seed = 0x123456789abcdef,
                      .generation = 1ull << 40,
                      .sigmas = {{0.1f, 0.03f, 0.02f, 0.01f, 0.04f}},
                      .sigma_exponent = 0.25f,
                      .leap_share = 0.5f,
                      .leap_size = 3,
                      .split_weights = {{1, 1.5f, 2, 3, 4, 0}},
                      .rank_weight = 0.7f,
                      .crowded_rank_weight = 0.2f,
                      .temperature = 2};
  StepSettings step{0.75f, {{0.01f, 0.02f, 0.03f, 0.04f, 0.05f}}, {{50, 10, 30, 20, 15}}};
};

// The network on one board, with each neuron's sum shifted.
struct Pass {
  Pass(const Scene& scene, const Board& board, const Values& shifts) {
    const auto run = [&](int layer, int use, Values input) {
      const Shape shape = shape_of(layer);
      input.push_back(1);
      Values output(&shifts[shape.neuron(use)], &shifts[shape.neuron(use)] + shape.outputs);
      for (int in = 0; in < shape.inputs; ++in) {
        const float* weights = &scene.start.centre[shape.gene(in, 0)];
        for (int out = 0; out < shape.outputs; ++out) output[out] += input[in] * weights[out];
      }
      for (float& value : output) value = shape.has_relu ? std::max(value, 0.0f) : value;
      uses.push_back({layer, use, input, output});
      return output;
    };
    Values trunk_input(kModelInputSize);
    trunk_input[kVirginInput] = board.is_virgin();
    for (int slot = 0; slot < board.turn_count; ++slot) {
      const auto features = turn_features(board.turns[slot]);
      const Values hidden = run(kEncoder0, slot, {features.begin(), features.end()});
      std::ranges::copy(run(kEncoder1, slot, hidden), &trunk_input[first_input_of_slot(slot)]);
    }
    std::ranges::copy(run(kTrunk2, 0, run(kTrunk1, 0, run(kTrunk0, 0, trunk_input))),
                      policy.begin());
  }

  struct Use {
    int layer, use;
    Values input, output;

    float length() const {
      return std::sqrt(std::inner_product(input.begin(), input.end(), input.begin(), 0.0f));
    }
    bool is_mutated(int out) const { return !shape_of(layer).has_relu || output[out] > 0; }
  };
  std::vector<Use> uses;
  Vector<kPolicySize> policy;
};

Values shifts_of(const Scene& scene, int index, int mutant, const Pass& centre, int games) {
  const float uniform = radius_uniform(scene.trial.signs(index, 0, 0)[1]);
  const float leap = scene.is_leap(index) ? std::pow(3.0f, 0.5f + uniform / 2) : 1;
  const float factor = std::pow(float(games), 0.25f) * leap;
  Values shifts(kNeurons);
  for (const Pass::Use& use : centre.uses) {
    const float size = scene.trial.sigmas[use.layer] * use.length() * factor;
    for (int out = 0; out < shape_of(use.layer).outputs; ++out) {
      const int neuron = shape_of(use.layer).neuron(use.use, out);
      shifts[neuron] = use.is_mutated(out) * size * scene.sign(index, mutant, neuron);
    }
  }
  return shifts;
}

void check_outcome(const Scene& scene, int index, const Vector<kPolicySize>& policy,
                   const Outcome& outcome) {
  const Game& game = scene.games[index];
  const Board board = scene.board_of(game);
  const OutputEmbedding embedding = scene.spec.embedding();
  Values allowed;
  float range = 0;
  for (int action = 0; action < embedding.action_count; ++action) {
    const float score = embedding.score(action, policy);
    range = std::max(range, std::abs(score));
    if (is_allowed(embedding.actions[action], board, scene.spec.mask)) allowed.push_back(score);
  }
  if (allowed.empty()) {
    CHECK_EQUAL(outcome.move, kNoAction);
    return;
  }
  const float doubt = float(kNearTie) * range;
  const Word guess = embedding.actions[outcome.move];
  CHECK(is_allowed(guess, board, scene.spec.mask));
  CHECK_NEAR(embedding.score(outcome.move, policy), std::ranges::max(allowed), doubt);

  const int answer = scene.spec.vocabulary.answer_actions[game.answer];
  const auto above = [&](float margin) {
    if (answer < 0 || board.is_virgin()) return 0;
    const float own = embedding.score(answer, policy);
    return int(std::ranges::count_if(
        allowed, [&](float score) { return score != own && score > own + margin; }));
  };
  CHECK(above(doubt) <= outcome.rank && outcome.rank <= above(-doubt));

  int missed = 0;
  std::set<int> boards_after;
  for (const Word& candidate : scene.candidates(board)) {
    if (candidate == guess) continue;
    ++missed;
    boards_after.insert(feedback(guess, candidate).pattern);
  }
  const double rank_weight = scene.is_leap(index)                  ? 0
                             : scene.candidates(board).size() >= 3 ? 0.2
                                                                   : 0.7;
  const double unsplit = missed - int(boards_after.size());
  CHECK_NEAR(outcome.cost,
             missed + scene.trial.split_weights[board.turn_count] * unsplit +
                 rank_weight * std::log(1 + outcome.rank),
             1e-3);
}

Values direction_of(const Scene& scene, const std::vector<Outcome>& outcomes) {
  const int boards = scene.spec.boards, mutants = scene.spec.mutants;
  Values direction(kNetworkSize);
  for (int index = 0; index < boards; ++index) {
    const std::span own = std::span(outcomes).subspan(index * mutants, mutants);
    const float lowest = std::ranges::min(own, {}, &Outcome::cost).cost;
    const float ceiling = scene.is_leap(index) ? own[0].cost : INFINITY;
    const auto worth = [&](int mutant) {
      return std::exp((lowest - std::min(own[mutant].cost, ceiling)) / 2);
    };
    float squares = 0;
    for (int m = 0; m < mutants; m += 2) squares += std::pow(worth(m) - worth(m + 1), 2.0f);
    const float scale = 1 / (std::sqrt(squares / float(mutants / 2)) + 0.3f) / float(boards);

    for (const Pass::Use& use :
         Pass(scene, scene.board_of(scene.games[index]), Values(kNeurons)).uses) {
      const Shape shape = shape_of(use.layer);
      const float length = use.length();
      for (int out = 0; out < shape.outputs; ++out) {
        float credit = 0;
        for (int m = 0; m < mutants && use.is_mutated(out); ++m) {
          credit += scale * worth(m) * scene.sign(index, m, shape.neuron(use.use, out));
        }
        for (int in = 0; in < shape.inputs; ++in) {
          direction[shape.gene(in, out)] += use.input[in] / length * credit;
        }
      }
    }
  }
  return direction;
}

// The same iteration as the step's, arranged otherwise: Y = a Y + b (Y G) + c (Y G) G.
Values orthogonalised(Values y, int rows, int columns) {
  using namespace orthogonalising;
  const float norm = std::sqrt(std::inner_product(y.begin(), y.end(), y.begin(), 0.0f));
  for (float& value : y) value /= norm;
  for (int round = 0; round < kRounds; ++round) {
    Values gram(columns * columns), once(y.size()), twice(y.size());
    const auto each = [&](const auto& add) {
      for (int r = 0; r < rows * columns; r += columns) {
        for (int i = 0; i < columns; ++i) {
          for (int j = 0; j < columns; ++j) add(r + i, r + j, i * columns + j);
        }
      }
    };
    each([&](int ri, int rj, int ij) { gram[ij] += y[ri] * y[rj]; });
    each([&](int ri, int rj, int ij) { once[rj] += y[ri] * gram[ij]; });
    each([&](int ri, int rj, int ij) { twice[rj] += once[ri] * gram[ij]; });
    for (size_t i = 0; i < y.size(); ++i)
      y[i] = kLinear * y[i] + kCubic * once[i] + kQuintic * twice[i];
  }
  return y;
}

double relative_error(const Values& actual, const Values& expected) {
  double errors = 0, squares = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    errors += std::pow(actual[i] - expected[i], 2);
    squares += std::pow(expected[i], 2);
  }
  return std::sqrt(errors / squares);
}

}  // namespace

TEST(every_mutant_moves_and_is_graded_as_the_plain_network_would_be) {
  struct Case {
    int actions;
    Mask mask;
    int boards, mutants;
  };
  for (const auto [actions, mask, boards, mutants] :
       {Case{257, Mask::kRepeat, 12, 80}, Case{128, Mask::kHard, 13, 16},
        Case{63, Mask::kConsistent, 13, 16}, Case{3, Mask::kRepeat, 3, 256}}) {
    Scene scene(actions, mask, boards, mutants);
    const std::vector<int32_t> moves = scene.search.advance(scene.games, scene.trial, scene.step);
    const std::vector<Outcome> outcomes = scene.search.outcomes();
    int other_moves = 0;
    for (int index = 0; index < boards; ++index) {
      const Board board = scene.board_of(scene.games[index]);
      const Pass centre(scene, board, Values(kNeurons));
      const int games = int(scene.candidates(board).size());
      CHECK_EQUAL(moves[index], outcomes[index * mutants].move);
      for (int mutant = 0; mutant < mutants; ++mutant) {
        const Outcome& outcome = outcomes[index * mutants + mutant];
        const Pass pass(scene, board, shifts_of(scene, index, mutant, centre, games));
        check_outcome(scene, index, pass.policy, outcome);
        other_moves += outcome.move != moves[index];
      }
    }
    CHECK(other_moves > 0);
  }
}

// With one row on the board, each layer runs once, and a shift is just a mutation of a bias.
TEST(a_mutant_is_a_genome) {
  Scene scene(257, Mask::kRepeat, 2, 32);
  scene.search.advance(scene.games, scene.trial, scene.step);
  const Board board = scene.board_of(scene.games[1]);
  const Pass centre(scene, board, Values(kNeurons));
  for (int mutant = 0; mutant < 32; ++mutant) {
    const Values shifts = shifts_of(scene, 1, mutant, centre, int(scene.candidates(board).size()));
    std::vector<Half> genome = scene.genome;
    for (int layer = 0; layer < kLayerCount; ++layer) {
      const Shape shape = shape_of(layer);
      for (int out = 0; out < shape.outputs; ++out) {
        Half& bias = genome[shape.gene(shape.inputs - 1, out)];
        bias = to_half(to_float(bias) + shifts[shape.neuron(0, out)]);
      }
    }
    check_outcome(scene, 1, policy_vector(genome.data(), board),
                  scene.search.outcomes()[32 + mutant]);
  }
}

TEST(the_step_follows_the_credit) {
  Scene scene(257, Mask::kRepeat, 55, 16);  // the encoder has more rows than the CPU takes at once
  scene.search.advance(scene.games, scene.trial, scene.step);
  CHECK(std::ranges::any_of(indices(55), [&](int board) { return scene.is_leap(board); }));
  const Values direction = direction_of(scene, scene.search.outcomes());
  const State before = scene.start, after = scene.search.read();
  for (int layer = 0; layer < kLayerCount; ++layer) {
    const Shape shape = shape_of(layer);
    const float size = scene.step.sizes[layer] * std::sqrt(float(shape.inputs));
    const auto part = [&](const Values& all) {
      return Values(all.begin() + shape.first_gene, all.begin() + shape.first_gene + shape.genes());
    };
    const Values weights = part(before.centre);
    const float keep =
        scene.step.radii[layer] /
        std::sqrt(std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0f));
    Values taken, moved;
    for (int gene = shape.first_gene; gene < shape.first_gene + shape.genes(); ++gene) {
      taken.push_back((after.momentum[gene] - 0.75f * before.momentum[gene]) / 0.25f);
      moved.push_back((after.centre[gene] - keep * before.centre[gene]) / size);
    }
    CHECK_NEAR(relative_error(taken, part(direction)), 0, kStepTolerance);
    const Values expected = orthogonalised(part(after.momentum), shape.inputs, shape.outputs);
    CHECK_NEAR(relative_error(moved, expected), 0, kStepTolerance);
  }
}

TEST(a_search_goes_on_from_its_state_bit_for_bit) {
  Scene scene(128, Mask::kRepeat, 7, 16);
  scene.search.advance(scene.games, scene.trial, scene.step);
  Search other(scene.spec, {device().cuda, 3, device().simd});
  other.write(scene.search.read());
  CHECK(other.advance(scene.games, scene.trial, scene.step) ==
        scene.search.advance(scene.games, scene.trial, scene.step));
  CHECK(other.read().centre == scene.search.read().centre);
}

TEST(bad_arguments_are_refused_and_change_nothing) {
  CHECK_REFUSED(Scene(9, Mask::kRepeat, 0, 16), "boards, not 0");
  CHECK_REFUSED(Scene(9, Mask::kRepeat, 1, 24), "a multiple of 16");
  Scene scene(9, Mask::kRepeat, 1, 16);
  const auto advance = [&](std::vector<Game> games) {
    scene.search.advance(games, scene.trial, scene.step);
  };
  CHECK_REFUSED(advance({}), "has 1 games, not 0");
  CHECK_REFUSED(advance({{295, {}}}), "there is no answer 295");
  CHECK_REFUSED(advance({{0, {{11}}}}), "there is no word 11");
  CHECK_REFUSED(scene.search.outcomes(), "no generation");
  CHECK_REFUSED(scene.search.write({Values(kNetworkSize, NAN), scene.start.momentum}),
                "in fp16's range");
  CHECK(scene.search.read().centre == scene.start.centre);
}
