// A word as a set of facts, two for each letter: "position p holds this letter" and "this letter
// occurs more than c times". The tiles of a guess show exactly which of its facts the answer
// shares. Hard mode demands that later guesses share those too, and the consistent mode that they
// also lack the others. That turns many questions into set algebra.
#pragma once

#include "wordle/any_word.hpp"

namespace neurowordle::solver {

constexpr int kMostLetters = 64;  // in an alphabet; a Letter is a place in it
constexpr int kMostFeaturesPerWord = 2 * kLongestWord;
constexpr int kFeatureCount = kMostFeaturesPerWord * kMostLetters;

struct Feature {
  uint16_t index;

  NW_INLINE static Feature placed(Letter letter, int position) {
    return {uint16_t(position * kMostLetters + letter)};
  }
  NW_INLINE static Feature more_than(Letter letter, int copies) {
    return placed(letter, kLongestWord + copies);
  }

  NW_INLINE bool is_placed() const { return index < kLongestWord * kMostLetters; }
  NW_INLINE Letter letter() const { return Letter(index % kMostLetters); }
  NW_INLINE int position() const { return index / kMostLetters; }
  NW_INLINE int copies() const { return index / kMostLetters - kLongestWord + 1; }
  NW_INLINE bool operator==(const Feature& other) const { return index == other.index; }
};

// That a guess must have a feature, or must lack it.
struct Demand {
  Feature feature;
  bool is_present;
};

}  // namespace neurowordle::solver
