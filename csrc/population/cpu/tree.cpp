#include "population/cpu/tree.hpp"

#include <algorithm>
#include <numeric>

namespace neurowordle::cpu {
namespace {

// Below this, the square of a vector's length fits a float.
constexpr float kLargestPolicyValue = 1e18f;

bool is_in_range(const float* policies, int rows) {
  int outside = 0;
  for (int i = 0; i < rows * kPolicySize; ++i)
    outside += !(std::abs(policies[i]) < kLargestPolicyValue);
  return outside == 0;
}

}  // namespace

GenomeResult GameTree::play(const Match& match) {
  const int games = int(match.answers.size());
  match_ = match;
  result_ = {};
  result_.finite = true;
  log_rank_ = 0;
  if (match.records) std::fill_n(match.records, games, GameRecord{});

  level_.nodes.assign(1, {.position = {}, .parent = 0, .first_game = 0, .game_count = games});
  level_.games.resize(games);
  for (int game = 0; game < games; ++game) level_.games[game].index = uint16_t(game);

  forward_.load_genome(match.genome);
  for (int depth = 0; !level_.nodes.empty() && result_.finite; ++depth) play_level(depth);

  int32_t* histogram = result_.histogram;
  histogram[kLostGame - 1] = games - std::accumulate(histogram, histogram + kMaxTurns, 0);
  result_.log_rank = float(log_rank_);
  return result_;
}

void GameTree::play_level(int depth) {
  const int node_count = int(level_.nodes.size());
  const ActionFilter filter{vocabulary_.statements.data(), match_.action_count};
  result_.boards_by_turn[depth] = node_count;
  next_.nodes.clear();
  next_.games.clear();
  forward_.start_level(depth, node_count);

  for (int first = 0; first < node_count; first += kBatch) {
    const int rows = std::min(kBatch, node_count - first);
    const std::span<const Node> batch(&level_.nodes[first], rows);
    const float* policies = forward_.policies(batch, first);
    result_.finite = is_in_range(policies, rows);
    if (!result_.finite) return;
    scores_.compute(policies, batch, *match_.embedding, filter, match_.mask);
    for (int row = 0; row < rows; ++row) {
      const Guess guess = guess_for(batch[row], row);
      if (guess.exists()) play_guess(first + row, row, guess);
    }
  }
  std::swap(level_, next_);
}

Guess GameTree::guess_for(const Node& node, int row) {
  if (node.position.board.is_virgin() && match_.opener.exists()) return match_.opener;
  const int action = scores_.best_action(row);
  return action == kNoAction ? Guess{} : Guess{vocabulary_.actions[action], int16_t(action)};
}

void GameTree::play_guess(int node_index, int row, const Guess& guess) {
  const Node& node = level_.nodes[node_index];
  const int depth = node.position.board.turn_count;
  if (depth == 0) {
    result_.opener = guess.action;
    if (match_.shaping) result_.log_answers_left = float(log_answers_left(guess.word));
  }

  const int first_survivor = int(next_.games.size());
  for (const Game& game : std::span(&level_.games[node.first_game], node.game_count)) {
    const int answer = match_.answers[game.index];
    const Tiles tiles = feedback(guess.word, vocabulary_.answers[answer]);
    if (match_.records) {
      GameRecord& record = match_.records[game.index];
      record.actions[depth] = guess.action;
      record.patterns[depth] = tiles.pattern;
      if (tiles.all_green()) record.guesses = uint8_t(depth + 1);
    }
    if (tiles.all_green()) {
      ++result_.histogram[depth];
      continue;
    }
    if (match_.shaping && depth > 0) {
      log_rank_ += std::log(1.0f + float(scores_.rank(row, vocabulary_.answer_actions[answer])));
    }
    if (depth + 1 < kMaxTurns) next_.games.push_back({game.index, tiles});
  }
  branch(node_index, guess, first_survivor);
}

// Games that saw the same tiles share a child.
void GameTree::branch(int node_index, const Guess& guess, int first_survivor) {
  std::vector<Game>& games = next_.games;
  std::sort(games.begin() + first_survivor, games.end(), [](const Game& a, const Game& b) {
    return std::pair(a.tiles.pattern, a.index) < std::pair(b.tiles.pattern, b.index);
  });
  for (int game = first_survivor; game < int(games.size()); ++game) {
    if (game == first_survivor || games[game].tiles != games[game - 1].tiles) {
      next_.nodes.push_back({level_.nodes[node_index].position, node_index, game, 0});
      next_.nodes.back().position.add({guess.word, games[game].tiles}, guess.action);
    }
    ++next_.nodes.back().game_count;
  }
}

double GameTree::log_answers_left(const Word& opener) const {
  int listed[kPatternCount] = {}, played[kPatternCount] = {};
  for (const Word& answer : vocabulary_.answers) ++listed[feedback(opener, answer).pattern];
  for (const int answer : match_.answers)
    ++played[feedback(opener, vocabulary_.answers[answer]).pattern];
  double sum = 0;
  for (int pattern = 0; pattern < kPatternCount; ++pattern) {
    if (played[pattern] > 0) sum += played[pattern] * std::log(listed[pattern]);
  }
  return sum;
}

}  // namespace neurowordle::cpu
