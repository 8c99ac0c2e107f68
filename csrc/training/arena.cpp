#include "training/arena.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "common/parallel.hpp"
#include "common/require.hpp"
#include "solver/pattern_table.hpp"

namespace neurowordle::training {
namespace {

constexpr float kLargestValue = 1e6f;

// What the i-th answer of a bucket adds to the bucket's total.
std::vector<int64_t> steps_of(std::span<const float> values, int answer_count) {
  require(values.size() == size_t(kMaxTurns) * answer_count, "there must be a value for each of ",
          kMaxTurns, " turns and ", answer_count, " sizes");
  std::vector<int64_t> steps(values.size());
  int64_t before = 0;
  for (size_t at = 0; at < values.size(); ++at) {
    require(std::abs(values[at]) <= kLargestValue, "a value is not finite, or is too large");
    const int size = int(at % answer_count) + 1;
    const int64_t total = std::llround(size * kUnitsPerGuess * values[at]);
    steps[at] = size == 1 ? total : total - before;
    before = total;
  }
  return steps;
}

// Calls visit(index) for each word that fits the clues, or with `wanted` false for the others.
template <typename Visit>
void visit_words(const ActionFilter& filter, const Clues& clues, bool wanted, const Visit& visit) {
  for (int block = 0; block < filter.block_count(); ++block) {
    int first = block * kActionBlock;
    for (const uint32_t fitting : filter.fitting(block, clues).words) {
      for (uint32_t bits = wanted ? fitting : ~fitting; bits; bits &= bits - 1) {
        const int index = first + std::countr_zero(bits);
        if (index < filter.action_count) visit(index);
      }
      first += 32;
    }
  }
}

}  // namespace

Arena::Arena(std::vector<Word> answers, std::vector<Word> words, int action_count, Mask mask,
             int threads, const std::string& simd)
    : answers_(std::move(answers)),
      words_(std::move(words)),
      action_count_(action_count),
      width_(round_up(std::clamp(action_count, 0, kMaxWords), solver::kBlock)),
      mask_(mask),
      threads_(threads),
      kernels_(solver::kernels_for(simd)) {
  require(threads > 0, "there must be at least one thread");
  require(!answers_.empty() && answers_.size() <= kMaxWords, "there must be 1 to ", kMaxWords,
          " answers");
  require(action_count > 0 && action_count <= kMaxWords && size_t(action_count) <= words_.size(),
          "there must be 1 to ", kMaxWords, " actions, all among the words");
  const auto actions = std::span(words_).first(action_count);
  answer_statements_ = tabulate_statements(answers_);
  action_statements_ = tabulate_statements(actions);

  const std::vector<Letter> planes = solver::letter_planes(actions);
  patterns_.resize(answers_.size() * width_);
  for (size_t answer = 0; answer < answers_.size(); ++answer) {
    uint8_t* const row = &patterns_[answer * width_];
    kernels_.feedback({planes.data(), width_}, answers_[answer].values, row);
    const auto win = std::find(row, row + action_count, Tiles{}.pattern);
    action_of_answer_.push_back(win == row + action_count ? kNoAction : int(win - row));
  }
}

Tiles Arena::feedback(int word, int answer) const {
  require(size_t(word) < words_.size(), "there is no word ", word);
  require(size_t(answer) < answers_.size(), "there is no answer ", answer);
  return neurowordle::feedback(words_[word], answers_[answer]);
}

Position Arena::position(const Boards& boards, int index) const {
  Position position;
  for (int slot = index * kTurnSlots; slot < (index + 1) * kTurnSlots; ++slot) {
    const int word = boards.guesses[slot];
    if (word < 0) break;
    require(size_t(word) < words_.size(), "there is no word ", word);
    require(boards.patterns[slot] < kPatternCount, "a pattern must be below ", kPatternCount);
    position.add({words_[word], {boards.patterns[slot]}}, word < action_count_ ? word : kNoAction);
  }
  return position;
}

std::vector<solver::Index> Arena::candidates(const Board& board) const {
  std::vector<solver::Index> rows;
  visit_words({answer_statements_.data(), answer_count()}, Clues(board, Mask::kConsistent), true,
              [&](int answer) { rows.push_back(solver::Index(answer)); });
  require(!rows.empty(), "no answer fits the board");
  return rows;
}

template <typename Visit>
void Arena::visit_forbidden(const Position& position, const Visit& visit) const {
  visit_words({action_statements_.data(), action_count_}, Clues(position.board, mask_), false,
              visit);
  for (const int action : position.played) {
    if (action != kNoAction) visit(action);
  }
}

bool Arena::allows(const Boards& boards, int index, int action) const {
  require(action >= 0 && action < action_count_, "there is no action ", action);
  return is_allowed(words_[action], position(boards, index).board, mask_);
}

void Arena::allow(const Boards& boards, bool* allowed) const {
  parallel_for(boards.count(), threads_, [&](int index, int) {
    bool* const row = allowed + size_t(index) * action_count_;
    std::fill_n(row, action_count_, true);
    visit_forbidden(position(boards, index), [&](int action) { row[action] = false; });
  });
}

void Arena::cost(const Boards& boards, std::span<const float> values, float* costs,
                 int32_t* candidate_counts) const {
  const std::vector<int64_t> all_steps = steps_of(values, answer_count());
  std::vector<int64_t> all_sums(size_t(threads_) * width_);

  parallel_for(boards.count(), threads_, [&](int index, int worker) {
    const Position at = position(boards, index);
    const std::vector<solver::Index> rows = candidates(at.board);
    const int count = candidate_counts[index] = int(rows.size());

    const int64_t* const steps = &all_steps[at.board.turn_count * answers_.size()];
    int64_t* const sums = &all_sums[size_t(worker) * width_];
    float* const row = costs + size_t(index) * action_count_;
    if (count == 1) {  // most boards; every miss is alike
      std::fill_n(row, action_count_, cost_of(sums[0] = steps[0], count));
    } else {
      kernels_.sum_steps({patterns_.data(), width_, rows.data(), count}, steps, 0, width_, sums);
      std::transform(sums, sums + action_count_, row,
                     [&](int64_t sum) { return cost_of(sum, count); });
    }
    for (const int answer : rows) {  // nothing follows a win
      const int action = action_of_answer_[answer];
      if (action != kNoAction)
        row[action] = cost_of(sums[count == 1 ? 0 : action] - steps[0], count);
    }
    visit_forbidden(at, [&](int action) { row[action] = std::numeric_limits<float>::infinity(); });
  });
}

void Arena::cost_on_gpu(const Boards& boards, std::span<const float> values, float* costs,
                        int32_t* candidate_counts) {
  const std::vector<int64_t> steps = steps_of(values, answer_count());
  std::vector<Question> questions;
  std::vector<solver::Index> all_rows;
  for (int index = 0; index < boards.count(); ++index) {
    const Board board = position(boards, index).board;
    const std::vector<solver::Index> rows = candidates(board);
    candidate_counts[index] = int(rows.size());
    questions.push_back({board, int(all_rows.size()), int(rows.size())});
    all_rows.insert(all_rows.end(), rows.begin(), rows.end());
  }

  const std::scoped_lock lock(gpu_mutex_);
  if (!gpu_)
    gpu_ = make_gpu_costs(std::span(words_).first(action_count_), patterns_, width_, mask_);
  if (!questions.empty()) gpu_->write(questions, all_rows, steps, costs);
}

}  // namespace neurowordle::training
