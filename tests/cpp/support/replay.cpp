#include "support/replay.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "support/harness.hpp"
#include "wordle/notation.hpp"

namespace neurowordle::test {
namespace {

constexpr double kSumTolerance = 1e-5;  // relative: shaping terms are rounded to floats

// What the plain model makes of one board.
struct Verdict {
  std::vector<float> scores;  // minus infinity where the mask forbids
  float best;
  float tolerance;
  int tuned_choice;

  int count_above(float score) const {
    return int(std::ranges::count_if(scores, [&](float other) { return other > score; }));
  }
};

// A sum of log ranks. Actions that nearly tie with the answer may fall on either side of it.
struct RankRange {
  double least = 0, most = 0;

  void check(double sum) const {
    CHECK_NEAR(sum, (least + most) / 2, (most - least) / 2 + kSumTolerance * most);
  }
};

// What the network's own guesses did in one turn.
struct OwnTurn {
  int games = 0, wins = 0, inconsistent = 0;
  std::set<std::string> boards, boards_after;
  RankRange log_rank;
};

std::string key_of(const Board& board) {
  std::string key;
  for (const Turn& turn : std::span(board.turns.begin(), board.turn_count)) {
    key += format_word(turn.guess) + format_tiles(turn.tiles);
  }
  return key;
}

class Replay {
 public:
  Replay(Population& population, const Evaluation& request, int index)
      : spec_(population.spec()), request_(request), index_(index), genome_(spec_.genome_size()) {
    population.read(request.genomes.subspan(index, 1), genome_);
    genome_.insert(genome_.end(), spec_.shared_tail.begin(), spec_.shared_tail.end());
    const OutputEmbedding embedding{spec_.vocabulary.actions.data(), &genome_[kNetworkSize],
                                    request.action_count};
    for (int action = 0; action < request.action_count; ++action) {
      for (int i = 0; i < kPolicySize; ++i) embedding_[i].push_back(embedding.value(action, i));
    }
    for (int turn = 0; turn < request.opener_width && !request.openers.empty(); ++turn) {
      const size_t at = (index * request.opener_width + turn) % request.openers.size();
      if (request.openers[at]) opener_.push_back(*request.openers[at]);
    }
  }

  void check_game(int game, const GameRecord& record) {
    const int answer = request_.answers_of(index_)[game];
    const std::vector<Word> start = start_of(game), &forced = start.empty() ? opener_ : start;
    const int end = std::min(request_.depth, int(forced.size()) + request_.own_turns);
    WordleGrid grid(spec_.vocabulary.answers[answer]);
    while (!grid.is_over()) {
      const int turn = grid.turn_count, action = record.actions[turn];
      boards_[turn].insert(key_of(grid));
      if (turn == end) {
        ++stopped_[turn - 1];
        break;
      }
      if (turn < int(forced.size())) {
        CHECK_EQUAL(action, action_of(forced[turn]));
        grid.play(forced[turn]);
      } else if (!play_own_guess(grid, action, spec_.vocabulary.answer_actions[answer])) {
        break;
      }
      CHECK_EQUAL(int(record.patterns[turn]), int(grid.turns[turn].tiles.pattern));
      if (turn == 0 && start.empty()) add_opener(grid.turns[0]);
    }
    for (int turn = grid.turn_count; turn < kMaxTurns; ++turn)
      CHECK_EQUAL(record.actions[turn], kNoAction);
    CHECK_EQUAL(int(record.guesses), grid.is_won() ? int(grid.turn_count) : kLostGame);
    ++histogram_[record.guesses - 1];
  }

  void check_result(const GenomeResult& result) {
    CHECK(result.finite);
    CHECK(std::ranges::equal(result.histogram, histogram_));
    CHECK(std::ranges::equal(result.stopped, stopped_));
    int boards = 0;
    RankRange log_rank;
    for (int turn = 0; turn < kMaxTurns; ++turn) {
      CHECK_EQUAL(result.boards_by_turn[turn], int(boards_[turn].size()));
      boards += int(boards_[turn].size());
      log_rank.least += own_[turn].log_rank.least;
      log_rank.most += own_[turn].log_rank.most;
    }
    CHECK_EQUAL(result.boards, boards);
    log_rank.check(result.log_rank);
    CHECK_NEAR(result.log_answers_left, request_.shaping * log_answers_left_,
               kSumTolerance * log_answers_left_);
    if (opener_.empty()) {
      check_choice(result.opener, judge(Board{}, result.opener));
    } else {
      CHECK_EQUAL(result.opener, action_of(opener_[0]));
    }
  }

  void check_figures(const TurnFigures& figures) const {
    for (int turn = 0; turn < kMaxTurns; ++turn) {
      const OwnTurn& own = own_[turn];
      CHECK_EQUAL(figures.games[turn], own.games);
      CHECK_EQUAL(figures.wins[turn], own.wins);
      CHECK_EQUAL(figures.boards[turn], int(own.boards.size()));
      CHECK_EQUAL(figures.boards_after[turn], int(own.boards_after.size()));
      CHECK_EQUAL(figures.inconsistent[turn], own.inconsistent);
      own.log_rank.check(figures.log_rank[turn]);
    }
  }

 private:
  std::vector<Word> start_of(int game) const {
    const std::vector<Word>& actions = spec_.vocabulary.actions;
    const int width = request_.start_width, count = int(actions.size());
    std::vector<Word> start;
    for (const int index :
         request_.starts.subspan((index_ * request_.start_stride() + game) * width, width)) {
      if (index == kNoAction) break;
      start.push_back(index < count ? actions[index] : request_.other_words[index - count]);
    }
    return start;
  }

  int action_of(const Word& word) const {
    const auto& actions = spec_.vocabulary.actions;
    const auto found = std::ranges::find(actions, word);
    return found == actions.end() ? kOutsideAction : int(found - actions.begin());
  }

  // Returns false if the mask allows no action.
  bool play_own_guess(WordleGrid& grid, int action, int answer_action) {
    const int turn = grid.turn_count;
    const Verdict& verdict = judge(grid, action);
    if (verdict.best == -INFINITY) return false;
    check_choice(action, verdict);
    const Word& guess = spec_.vocabulary.actions[action];
    OwnTurn& own = own_[turn];
    ++own.games;
    own.boards.insert(key_of(grid));
    own.inconsistent += !std::all_of(grid.turns.begin(), grid.turns.begin() + turn,
                                     [&](const Turn& row) { return is_consistent(guess, row); });
    grid.play(guess);
    own.wins += grid.is_won();
    if (grid.is_won()) return true;
    own.boards_after.insert(key_of(grid));
    if (request_.shaping && turn > 0) add_miss(verdict, answer_action, own.log_rank);
    return true;
  }

  const Verdict& judge(const Board& board, int tuned_choice) {
    const std::string key = key_of(board);
    if (const auto known = verdicts_.find(key); known != verdicts_.end()) return known->second;

    const Vector<kPolicySize> policy = policy_vector(genome_.data(), board);
    std::vector<float> scores(request_.action_count);
    for (int i = 0; i < kPolicySize; ++i) {
      for (size_t action = 0; action < scores.size(); ++action) {
        scores[action] += policy[i] * embedding_[i][action];
      }
    }
    for (size_t action = 0; action < scores.size(); ++action) {
      if (!is_allowed(spec_.vocabulary.actions[action], board, request_.mask)) {
        scores[action] = -INFINITY;
      }
    }
    float square_length = 0;
    for (const float value : policy) square_length += value * value;
    const float share = device().cuda ? kGpuScoreTolerance : kCpuScoreTolerance;
    return verdicts_[key] = {scores, std::ranges::max(scores), share * std::sqrt(square_length),
                             tuned_choice};
  }

  void check_choice(int action, const Verdict& verdict) const {
    CHECK_EQUAL(action, verdict.tuned_choice);  // one board, one guess
    CHECK(action >= 0 && action < request_.action_count);
    CHECK_NEAR(verdict.scores[action], verdict.best, verdict.tolerance);
  }

  void add_opener(const Turn& turn) {
    log_answers_left_ += std::log(std::ranges::count_if(
        spec_.vocabulary.answers, [&](const Word& word) { return is_consistent(word, turn); }));
  }

  void add_miss(const Verdict& verdict, int answer_action, RankRange& log_rank) const {
    const bool playable = answer_action >= 0 && answer_action < request_.action_count;
    const float score = playable ? verdict.scores[answer_action] : -INFINITY;
    log_rank.least += std::log1p(verdict.count_above(score + verdict.tolerance));
    log_rank.most += std::log1p(verdict.count_above(score - verdict.tolerance) - playable);
  }

  const PopulationSpec& spec_;
  const Evaluation& request_;
  const int index_;
  std::vector<Half> genome_;
  std::vector<float> embedding_[kPolicySize];  // [dimension][action], worked out once
  std::vector<Word> opener_;
  std::map<std::string, Verdict> verdicts_;
  int histogram_[kLostGame] = {};
  int stopped_[kMaxTurns] = {};
  std::set<std::string> boards_[kMaxTurns];
  OwnTurn own_[kMaxTurns];
  double log_answers_left_ = 0;
};

}  // namespace

Outcome evaluate(Population& population, const Evaluation& request) {
  Outcome outcome;
  outcome.results.resize(request.genomes.size());
  outcome.games.resize(request.genomes.size() * request.games);
  outcome.by_turn.resize(request.by_turn ? request.genomes.size() : 0);
  population.evaluate(request, outcome.results, outcome.games, outcome.by_turn);
  return outcome;
}

Outcome evaluate_and_replay(Population& population, const Evaluation& request) {
  const Outcome outcome = evaluate(population, request);
  for (int index = 0; index < int(request.genomes.size()); ++index) {
    Replay replay(population, request, index);
    for (int game = 0; game < request.games; ++game) {
      replay.check_game(game, outcome.games[index * request.games + game]);
    }
    replay.check_result(outcome.results[index]);
    if (request.by_turn) replay.check_figures(outcome.by_turn[index]);
  }
  return outcome;
}

}  // namespace neurowordle::test
