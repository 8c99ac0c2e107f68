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
  result_.boards_by_turn[0] = 1;
  figures_ = {};
  log_rank_ = 0;
  if (match.records) std::fill_n(match.records, games, GameRecord{});
  courses_.resize(games);
  for (int game = 0; game < games; ++game) courses_[game] = match.courses.of(match.index, game);

  // The empty board always gets a choice, since the result names it.
  level_.nodes.assign(
      1, {.position = {}, .parent = 0, .first_game = 0, .game_count = games, .needs_choice = true});
  level_.games.resize(games);
  std::iota(level_.games.begin(), level_.games.end(), 0);

  forward_.load_genome(match.genome);
  for (int depth = 0; !level_.nodes.empty() && result_.finite; ++depth) play_level(depth);

  int32_t* histogram = result_.histogram;
  histogram[kLostGame - 1] = games - std::accumulate(histogram, histogram + kMaxTurns, 0);
  result_.log_rank = float(log_rank_);
  if (match.by_turn) *match.by_turn = figures_;
  return result_;
}

void GameTree::play_level(int depth) {
  std::vector<Node>& nodes = level_.nodes;
  const int node_count = int(nodes.size());
  const int choices = int(std::ranges::count_if(nodes, &Node::needs_choice));
  if (choices < node_count) std::ranges::partition(nodes, &Node::needs_choice);
  next_.nodes.clear();
  next_.games.clear();
  log_rank_of_turn_ = 0;
  forward_.start_level(depth, node_count);

  for (int first = 0; first < choices; first += kBatch) {
    result_.finite = choose_and_play(first, std::min(kBatch, choices - first));
    if (!result_.finite) return;
  }
  for (int first = choices; first < node_count; first += kBatch) {
    const int rows = std::min(kBatch, node_count - first);
    forward_.pass_through(std::span(&nodes[first], rows), first);
    for (int row = 0; row < rows; ++row) play_board(first + row, row, Guess{});
  }
  figures_.log_rank[depth] = float(log_rank_of_turn_);
  std::swap(level_, next_);
}

// Returns whether the policies were finite.
bool GameTree::choose_and_play(int first, int rows) {
  const std::span<const Node> batch(&level_.nodes[first], rows);
  const float* policies = forward_.policies(batch, first);
  if (!is_in_range(policies, rows)) return false;
  const ActionFilter filter{vocabulary_.statements.data(), match_.action_count};
  scores_.compute(policies, batch, *match_.embedding, filter, match_.mask);
  for (int row = 0; row < rows; ++row) {
    const int action = scores_.best_action(row);
    const Guess choice =
        action == kNoAction ? Guess{} : Guess{vocabulary_.actions[action], int16_t(action)};
    if (batch[row].position.board.is_virgin()) open(choice);
    play_board(first + row, row, choice);
  }
  return true;
}

void GameTree::open(const Guess& choice) {
  const Guess& forced = *match_.courses.opener(match_.index);
  const Guess& opener = forced.exists() ? forced : choice;
  result_.opener = opener.action;
  if (match_.shaping) result_.log_answers_left = float(log_answers_left(opener.word));
}

// Each game on the board plays its forced guess, or else the network's choice.
void GameTree::play_board(int node_index, int row, const Guess& choice) {
  const Node& node = level_.nodes[node_index];
  const int depth = node.position.board.turn_count;
  int own_games = 0;
  misses_.clear();
  for (const uint16_t game : std::span(&level_.games[node.first_game], node.game_count)) {
    const bool is_own = courses_[game].is_own(depth);
    const Guess& guess = is_own ? choice : courses_[game].forced[depth];
    if (!guess.exists()) continue;
    own_games += is_own;
    const int answer = match_.answers[game];
    const Tiles tiles = feedback(guess.word, vocabulary_.answers[answer]);
    if (match_.records) {
      GameRecord& record = match_.records[game];
      record.actions[depth] = guess.action;
      record.patterns[depth] = tiles.pattern;
      if (tiles.all_green()) record.guesses = uint8_t(depth + 1);
    }
    if (tiles.all_green()) {
      ++result_.histogram[depth];
      figures_.wins[depth] += is_own;
      continue;
    }
    if (match_.shaping && is_own && depth > 0) {
      const int rank = scores_.rank(row, vocabulary_.answer_actions[answer]);
      const float log_rank = std::log(1.0f + float(rank));
      log_rank_ += log_rank;
      log_rank_of_turn_ += log_rank;
    }
    misses_.push_back({code_of({guess.word, tiles}) << 16 | game, guess, tiles});
  }
  if (match_.by_turn && own_games > 0) count_choices(node.position.board, choice.word, own_games);
  if (match_.by_turn || depth + 1 < kMaxTurns) branch(node_index);
}

void GameTree::count_choices(const Board& board, const Word& choice, int games) {
  const int depth = board.turn_count;
  ++figures_.boards[depth];
  figures_.games[depth] += games;
  if (!is_allowed(choice, board, Mask::kConsistent)) figures_.inconsistent[depth] += games;
}

// Games that played the same guess and saw the same tiles share a child.
void GameTree::branch(int node_index) {
  std::ranges::sort(misses_, {}, &Miss::order);
  for (size_t first = 0, end = 0; first < misses_.size(); first = end) {
    while (end < misses_.size() && misses_[end].turn_code() == misses_[first].turn_code()) ++end;
    add_child(node_index, std::span(misses_).subspan(first, end - first));
  }
}

// The board is counted in any case, but it becomes a node only if one of its games goes on.
void GameTree::add_child(int node_index, std::span<const Miss> misses) {
  const Position& position = level_.nodes[node_index].position;
  const int depth = position.board.turn_count, first_game = int(next_.games.size());
  bool was_chosen = false, needs_choice = false;
  for (const Miss& miss : misses) {
    const Course& course = courses_[miss.game()];
    was_chosen |= course.is_own(depth);
    if (depth + 1 == course.end) continue;
    needs_choice |= course.is_own(depth + 1);
    next_.games.push_back(miss.game());
  }
  figures_.boards_after[depth] += was_chosen;
  if (depth + 1 == kMaxTurns) return;

  const int game_count = int(next_.games.size()) - first_game;
  ++result_.boards_by_turn[depth + 1];
  result_.stopped[depth] += int(misses.size()) - game_count;
  if (game_count == 0) return;
  next_.nodes.push_back({position, node_index, first_game, game_count, needs_choice});
  next_.nodes.back().position.add({misses[0].guess.word, misses[0].tiles}, misses[0].guess.action);
}

double GameTree::log_answers_left(const Word& opener) const {
  int listed[kPatternCount] = {}, played[kPatternCount] = {};
  for (const Word& answer : vocabulary_.answers) ++listed[feedback(opener, answer).pattern];
  for (size_t game = 0; game < courses_.size(); ++game) {
    const Word& answer = vocabulary_.answers[match_.answers[game]];
    played[feedback(opener, answer).pattern] += !match_.courses.has_start(match_.index, int(game));
  }
  double sum = 0;
  for (int pattern = 0; pattern < kPatternCount; ++pattern) {
    if (played[pattern] > 0) sum += played[pattern] * std::log(listed[pattern]);
  }
  return sum;
}

}  // namespace neurowordle::cpu
