#include "population/course_table.hpp"

#include <algorithm>

#include "common/require.hpp"
#include "wordle/notation.hpp"

namespace neurowordle {
namespace {

int length_of(std::span<const Guess> row) {
  return int(std::ranges::count_if(row, &Guess::exists));
}

std::string describe_start(int game, std::span<const Guess> rows) {
  std::string text = "the start board of game " + std::to_string(game) + " (";
  for (const Guess& guess : rows) text += format_word(guess.word) + ",";
  text.back() = ')';
  return text;
}

void check_start(int game, std::span<const Guess> rows, const Word& answer,
                 const Evaluation& request) {
  if (int(rows.size()) >= request.depth) {
    refuse(describe_start(game, rows), " is finished: it leaves none of ", request.depth,
           " turns to play");
  }
  for (size_t row = 0; row < rows.size(); ++row) {
    const Word& guess = rows[row].word;
    if (guess == answer) {
      refuse(describe_start(game, rows), " is finished: '", format_word(guess), "' is its answer");
    }
    for (size_t earlier = 0; request.mask != Mask::kRepeat && earlier < row; ++earlier) {
      const Word& clue = rows[earlier].word;
      if (is_legal_in_hard_mode(guess, {clue, feedback(clue, answer)})) continue;
      refuse(describe_start(game, rows), " is illegal: with the answer '", format_word(answer),
             "', '", format_word(guess), "' breaks hard mode after '", format_word(clue), "'");
    }
  }
}

}  // namespace

CourseTable::CourseTable(const Evaluation& request, const Vocabulary& vocabulary)
    : request_(request) {
  require(request.depth > 0 && request.depth <= kMaxTurns, "depth must be from 1 to ", kMaxTurns,
          ", not ", request.depth);
  require(request.own_turns > 0 && request.own_turns <= kMaxTurns, "own_turns must be from 1 to ",
          kMaxTurns, ", not ", request.own_turns);
  read_starts(vocabulary);
  check_starts(vocabulary);
  read_openers(vocabulary);
}

Courses CourseTable::courses() const {
  return {.openers = openers_.data(),
          .opener_width = request_.opener_width,
          .starts = starts_.data(),
          .start_width = request_.start_width,
          .start_stride = request_.start_stride(),
          .depth = request_.depth,
          .own_turns = request_.own_turns,
          .fewest_forced = fewest_forced_,
          .most_forced = most_forced_};
}

std::span<const Guess> CourseTable::openers(int first, int count) const {
  const size_t width = request_.opener_width;
  return std::span(openers_).subspan(first * width, count * width);
}

std::span<const Guess> CourseTable::starts(int first, int count) const {
  const size_t width = request_.start_width, stride = request_.start_stride();
  return std::span(starts_).subspan(first * stride * width,
                                    ((count - 1) * stride + request_.games) * width);
}

void CourseTable::read_openers(const Vocabulary& vocabulary) {
  const size_t width = request_.opener_width, given = request_.openers.size();
  require(width > 0 && width <= kMaxTurns, "an opener has from 1 to ", kMaxTurns, " guesses");
  openers_.resize(request_.genomes.size() * width);
  require(given == 0 || given == width || given == openers_.size(),
          "there must be one opener for all genomes, or one for each");
  for (size_t i = 0; i < openers_.size() && given > 0; ++i) {
    const std::optional<Word>& word = request_.openers[i % given];
    if (!word) continue;
    require(i % width == 0 || openers_[i - 1].exists(), "an opener has a gap");
    openers_[i] = {*word, int16_t(vocabulary.action_of(*word))};
  }
  if (!has_empty_start_) return;
  for (size_t first = 0; first < openers_.size(); first += width) {
    include(std::span(openers_).subspan(first, width));
  }
}

void CourseTable::read_starts(const Vocabulary& vocabulary) {
  const size_t width = request_.start_width, each = request_.games * width;
  require(
      request_.starts.size() == each || request_.starts.size() == request_.genomes.size() * each,
      "starts must be one board for each game, or one for each genome and game");
  const int actions = int(vocabulary.actions.size());
  const int words = actions + int(request_.other_words.size());
  starts_.resize(request_.starts.size());
  for (size_t i = 0; i < starts_.size(); ++i) {
    const int index = request_.starts[i];
    if (index == kNoAction) continue;
    const size_t game = i / width % request_.games;
    require(index >= 0 && index < words, "the start board of game ", game, " is illegal: ", index,
            " is not one of the ", actions, " actions, nor -1");
    require(i % width == 0 || starts_[i - 1].exists(), "the start board of game ", game,
            " is illegal: a guess follows -1, which ends it");
    const Word& word =
        index < actions ? vocabulary.actions[index] : request_.other_words[index - actions];
    starts_[i] = {word, int16_t(index < actions ? index : vocabulary.action_of(word))};
  }

  has_empty_start_ = width == 0;
  for (size_t first = 0; first < starts_.size(); first += width) {
    if (starts_[first].exists()) {
      include(std::span(starts_).subspan(first, width));
    } else {
      has_empty_start_ = true;
    }
  }
}

void CourseTable::check_starts(const Vocabulary& vocabulary) const {
  if (starts_.empty()) return;
  const Courses all = courses();
  const bool is_shared = request_.shares_answers() && all.start_stride == 0;
  for (int genome = 0; genome < (is_shared ? 1 : int(request_.genomes.size())); ++genome) {
    for (int game = 0; game < request_.games; ++game) {
      const std::span row(all.start(genome, game), all.start_width);
      const Word& answer = vocabulary.answers[request_.answers_of(genome)[game]];
      check_start(game, row.first(length_of(row)), answer, request_);
    }
  }
}

void CourseTable::include(std::span<const Guess> row) {
  const int length = length_of(row);
  fewest_forced_ = std::min(fewest_forced_, length);
  most_forced_ = std::max(most_forced_, length);
}

}  // namespace neurowordle
