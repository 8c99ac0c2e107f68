#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "solver/kernels.hpp"
#include "wordle/grid.hpp"

namespace neurowordle::solver {

// An empty name takes the best SIMD level of this processor.
const Kernels& kernels_for(const std::string& simd);

enum class Mode {
  kNormal,
  kHard,       // a guess keeps the greens and uses the letters that were shown
  kConsistent  // a guess fits all the clues, as the answer does
};

constexpr int kMostTurns = 100;

struct GameDefinition {
  std::vector<AnyWord> answers;
  std::vector<AnyWord> guesses;  // every answer is legal too
  Mode mode = Mode::kNormal;
  int turns = kMaxTurns;
  std::vector<double> weights;  // one for each answer, or none
};

// The words and rules of one game. Words are numbered in the order that settles ties: the guesses
// that are never the answer, alphabetically, and then the answers, by falling weight and then
// alphabetically.
class Lexicon {
 public:
  Lexicon(GameDefinition game, const std::string& simd);

  int size() const { return int(words_.size()); }
  int first_answer() const { return first_answer_; }
  int length() const { return length_; }
  Mode mode() const { return mode_; }
  int turns() const { return turns_; }
  const Kernels& kernels() const { return kernels_; }

  // Equal weights count as none. Others are scaled by a power of two and rounded, but never to 0.
  bool is_weighted() const { return !weights_.empty(); }
  Weight weight(int id) const { return is_weighted() ? weights_[id - first_answer_] : 1; }
  double mean_weight() const { return mean_weight_; }

  const AnyWord& word(int id) const { return words_[id]; }
  std::optional<int> find(const AnyWord& word) const;
  // The letters of all the words, padded with zeros.
  GuessLetters letters() const { return {letters_.data(), round_up(size(), kBlock), length_}; }

  // The placed letters from left to right, and then the counts.
  std::span<const Feature> features(int id) const {
    return {&features_[size_t(id) * 2 * length_], size_t(2 * length_)};
  }
  bool has(int id, Feature feature) const;
  // The same for any word of the game's length, less the features of letters that no word has.
  std::vector<Feature> features_of(const AnyWord& word) const;

 private:
  Mode mode_;
  int turns_;
  const Kernels& kernels_;
  int length_;
  int first_answer_;
  std::vector<AnyWord> words_;
  std::vector<Weight> weights_;  // of the answers
  double mean_weight_ = 1;
  std::vector<Index> answers_by_spelling_;
  std::u32string alphabet_;
  std::vector<Feature> features_;
  std::vector<Letter> letters_;
};

}  // namespace neurowordle::solver
