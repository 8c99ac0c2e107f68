#include "support/replay.hpp"

#include <algorithm>
#include <map>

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

class Replay {
 public:
  Replay(Population& population, const Evaluation& request, int index)
      : spec_(population.spec()), request_(request), genome_(spec_.genome_size()) {
    population.read(request.genomes.subspan(index, 1), genome_);
    genome_.insert(genome_.end(), spec_.shared_tail.begin(), spec_.shared_tail.end());
    if (!request.openers.empty()) opener_ = request.openers[index % request.openers.size()];
  }

  void check_game(int answer, const GameRecord& record) {
    WordleGrid grid(spec_.vocabulary.answers[answer]);
    while (!grid.is_over()) {
      const int turn = grid.turn_count, action = record.actions[turn];
      const Verdict& verdict = judge(grid, action);
      CHECK_EQUAL(action, verdict.tuned_choice);  // one board, one guess
      const std::optional<Word> guess = checked_guess(grid, action, verdict);
      if (!guess) break;
      grid.play(*guess);
      CHECK_EQUAL(int(record.patterns[turn]), int(grid.turns[turn].tiles.pattern));
      if (turn == 0) add_opener(grid.turns[0], action);
      if (turn > 0 && !grid.is_won()) add_miss(verdict, spec_.vocabulary.answer_actions[answer]);
    }
    for (int turn = grid.turn_count; turn < kMaxTurns; ++turn)
      CHECK_EQUAL(record.actions[turn], kNoAction);
    CHECK_EQUAL(int(record.guesses), grid.is_won() ? int(grid.turn_count) : kLostGame);
    ++histogram_[record.guesses - 1];
  }

  void check_result(const GenomeResult& result) const {
    CHECK(result.finite);
    CHECK(std::ranges::equal(result.histogram, histogram_));
    CHECK(std::ranges::equal(result.boards_by_turn, boards_by_turn_));
    CHECK_EQUAL(result.boards, int(verdicts_.size()));
    CHECK_EQUAL(result.opener, opening_action_);
    const double shaping = request_.shaping;
    CHECK_NEAR(result.log_answers_left, shaping * log_answers_left_,
               kSumTolerance * log_answers_left_);
    CHECK_NEAR(result.log_rank, shaping * (least_log_rank_ + most_log_rank_) / 2,
               (most_log_rank_ - least_log_rank_) / 2 + kSumTolerance * most_log_rank_);
  }

 private:
  const Verdict& judge(const Board& board, int tuned_choice) {
    std::string key;
    for (const Turn& turn : std::span(board.turns.begin(), board.turn_count)) {
      key += format_word(turn.guess) + format_tiles(turn.tiles);
    }
    if (const auto known = verdicts_.find(key); known != verdicts_.end()) return known->second;
    ++boards_by_turn_[board.turn_count];

    const OutputEmbedding embedding{spec_.vocabulary.actions.data(), &genome_[kNetworkSize],
                                    request_.action_count};
    const Vector<kPolicySize> policy = policy_vector(genome_.data(), board);
    std::vector<float> scores(embedding.action_count, -INFINITY);
    for (int action = 0; action < embedding.action_count; ++action) {
      if (is_allowed(embedding.actions[action], board, request_.mask)) {
        scores[action] = embedding.score(action, policy);
      }
    }
    float square_length = 0;
    for (const float value : policy) square_length += value * value;
    const float share = device().cuda ? kGpuScoreTolerance : kCpuScoreTolerance;
    return verdicts_[key] = {scores, std::ranges::max(scores), share * std::sqrt(square_length),
                             tuned_choice};
  }

  std::optional<Word> checked_guess(const Board& board, int action, const Verdict& verdict) const {
    if (board.is_virgin() && opener_) {
      const auto& actions = spec_.vocabulary.actions;
      const auto found = std::ranges::find(actions, *opener_);
      CHECK_EQUAL(action, found == actions.end() ? kOutsideAction : int(found - actions.begin()));
      return opener_;
    }
    if (verdict.best == -INFINITY) return std::nullopt;
    CHECK(action >= 0 && action < request_.action_count);
    CHECK_NEAR(verdict.scores[action], verdict.best, verdict.tolerance);
    return spec_.vocabulary.actions[action];
  }

  void add_opener(const Turn& turn, int action) {
    opening_action_ = action;
    log_answers_left_ += std::log(std::ranges::count_if(
        spec_.vocabulary.answers, [&](const Word& word) { return is_consistent(word, turn); }));
  }

  // Actions that nearly tie with the answer may fall on either side of it.
  void add_miss(const Verdict& verdict, int answer_action) {
    const bool playable = answer_action >= 0 && answer_action < request_.action_count;
    const float score = playable ? verdict.scores[answer_action] : -INFINITY;
    least_log_rank_ += std::log1p(verdict.count_above(score + verdict.tolerance));
    most_log_rank_ += std::log1p(verdict.count_above(score - verdict.tolerance) - playable);
  }

  const PopulationSpec& spec_;
  const Evaluation& request_;
  std::vector<Half> genome_;
  std::optional<Word> opener_;
  std::map<std::string, Verdict> verdicts_;
  int histogram_[kLostGame] = {};
  int boards_by_turn_[kMaxTurns] = {};
  int opening_action_ = kNoAction;
  double log_answers_left_ = 0, least_log_rank_ = 0, most_log_rank_ = 0;
};

}  // namespace

Outcome evaluate(Population& population, const Evaluation& request) {
  Outcome outcome;
  outcome.results.resize(request.genomes.size());
  outcome.games.resize(request.genomes.size() * request.games);
  population.evaluate(request, outcome.results, outcome.games);
  return outcome;
}

Outcome evaluate_and_replay(Population& population, const Evaluation& request) {
  const Outcome outcome = evaluate(population, request);
  for (int index = 0; index < int(request.genomes.size()); ++index) {
    Replay replay(population, request, index);
    for (int game = 0; game < request.games; ++game) {
      replay.check_game(request.answers[index * request.answer_stride() + game],
                        outcome.games[index * request.games + game]);
    }
    replay.check_result(outcome.results[index]);
  }
  return outcome;
}

}  // namespace neurowordle::test
