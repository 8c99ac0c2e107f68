#pragma once

#include <cstdlib>
#include <limits>
#include <memory>

#include "solver/lexicon.hpp"

namespace neurowordle::solver {

// What the guesses so far have settled, beyond which candidates are left.
struct Clues {
  std::vector<Demand> demands;  // on the next guess; none in normal mode
  uint16_t greens = 0;          // a bit for each position that has been green

  bool settles(Feature feature) const {
    for (const Demand demand : demands) {
      if (demand.feature == feature) return true;
    }
    return false;
  }
};

// Calls visit(demand) for each demand that a guess adds to the clues, given any answer that fits.
template <typename Visit>
void for_each_new_demand(const Lexicon& lexicon, const Clues& clues, std::span<const Feature> guess,
                         int answer, const Visit& visit) {
  if (lexicon.mode() == Mode::kNormal) return;
  for (const Feature feature : guess) {
    const bool is_present = lexicon.has(answer, feature);
    if (!is_present && lexicon.mode() == Mode::kHard) continue;
    if (!clues.settles(feature)) visit(Demand{feature, is_present});
  }
}

// A bit for each green tile.
uint16_t greens_of(Pattern pattern, int length);

// The ids of the answers that fit a board, rising. The board may have any number of rows. Raises
// InputError if it is won, or if no answer fits it.
std::vector<Index> candidates_of(const Lexicon& lexicon, std::span<const AnyTurn> board);

// The pattern of every pair of a candidate (a row) and a guess (a column). The candidates are also
// the first columns, in the same order. A search makes narrower tables as it goes down.
class PatternTable {
 public:
  // `ids` names the columns' words, with those of the rows rising. All of them meet the demands.
  PatternTable(const Lexicon& lexicon, std::vector<Index> ids, int rows, Clues clues,
               int threads = 1);

  // The answers that fit a board and the guesses that are legal on it.
  static PatternTable of_board(const Lexicon& lexicon, std::span<const AnyTurn> board, int threads);
  // These answers, whose ids must rise, and the guesses that meet the demands.
  static PatternTable of_candidates(const Lexicon& lexicon, std::vector<Index> ids, Clues clues,
                                    int threads);

  const Lexicon& lexicon() const { return *lexicon_; }
  const Kernels& kernels() const { return lexicon_->kernels(); }
  const Clues& clues() const { return clues_; }

  int rows() const { return int(every_row_.size()); }
  int columns() const { return int(ids_.size()); }
  int width() const { return width_; }  // the padding repeats column 0
  int planes() const { return planes_; }
  std::span<const Index> every_row() const { return every_row_; }

  Index id(int column) const { return ids_[column]; }
  const AnyWord& word(int column) const { return lexicon_->word(ids_[column]); }
  std::span<const Feature> features(int column) const { return lexicon_->features(ids_[column]); }
  bool is_weighted() const { return !weights_.empty(); }
  Weight weight(int row) const { return is_weighted() ? weights_[row] : 1; }
  // These raise InputError if the word is not a legal guess here.
  int column_of(const AnyWord& guess) const;
  int column_of(Index id) const;

  Pattern pattern(int row, int column) const {
    const uint8_t* const byte = &patterns_[size_t(row) * planes_ * width_ + column];
    if (planes_ == 1) return byte[0];
    const Pattern rest = byte[width_] + (planes_ == 2 ? 0 : kPatternCount * byte[2 * width_]);
    return byte[0] + kPatternCount * rest;
  }
  GuessLetters letters() const { return {letters_.data(), width_, lexicon_->length()}; }
  PatternRows patterns(std::span<const Index> rows) const {
    return {patterns_.get(),
            width_,
            rows.data(),
            int(rows.size()),
            planes_,
            is_weighted() ? weights_.data() : nullptr,
            ceilings_.empty() ? nullptr : ceilings_.data()};
  }

  // A guess reaches no further on some of the rows than on all. So given its reach on all, a search
  // for the highest reach can stop where the columns that are left fall short.
  void set_ceilings(std::span<const Reach> reaches);
  Reach ceiling() const {
    return ceilings_.empty() ? std::numeric_limits<Reach>::max() : ceilings_[0];
  }

 private:
  struct Free {
    void operator()(uint8_t* memory) const { std::free(memory); }
  };

  const Lexicon* lexicon_;
  std::vector<Index> ids_;
  int width_;
  int planes_;
  std::vector<Index> every_row_;
  std::vector<Weight> weights_;
  std::vector<Reach> ceilings_;  // as in PatternRows
  Clues clues_;
  std::vector<Letter> letters_;
  std::unique_ptr<uint8_t[], Free> patterns_;
};

// The columns that meet the demands, among the first `count`.
std::vector<Index> legal_columns(const Kernels& kernels, GuessLetters guesses, int count,
                                 std::span<const Demand> demands);

// Five-letter words as GuessLetters holds them, padded with the first to whole blocks.
std::vector<Letter> letter_planes(std::span<const Word> words);

// Writes the pattern of each pair to patterns[guess, answer], for any two lists of five letters.
void fill_patterns(const Kernels& kernels, std::span<const Word> guesses,
                   std::span<const Word> answers, int threads, uint8_t* patterns);

}  // namespace neurowordle::solver
