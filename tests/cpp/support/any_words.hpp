// Word lists for the solvers' tests. Everything random is seeded.
#pragma once

#include <algorithm>
#include <random>

#include "solver/lexicon.hpp"
#include "support/fixtures.hpp"

namespace neurowordle::test {

inline std::vector<AnyWord> any_words(const std::vector<Word>& words) {
  std::vector<AnyWord> converted;
  for (const std::string& text : texts(words)) {
    converted.push_back(parse_any_word(std::u32string(text.begin(), text.end())));
  }
  return converted;
}

inline char32_t random_letter(std::mt19937& random, int letters) {
  return U'а' + random() % letters;  // Cyrillic, and what follows it
}

// Distinct words. The fewer the letters, the more often they repeat within a word.
inline std::vector<AnyWord> random_words(size_t count, int length, int letters, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<AnyWord> words;
  while (words.size() < count) {
    AnyWord word{.length = length};
    for (int p = 0; p < length; ++p) word.letters[p] = random_letter(random, letters);
    if (std::find(words.begin(), words.end(), word) == words.end()) words.push_back(word);
  }
  return words;
}

// Whole numbers with many ties, and for some seeds a few that dwarf the rest.
inline std::vector<double> random_weights(size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<double> weights;
  while (weights.size() < count) {
    weights.push_back((1 + random() % 4) * (seed % 2 && random() % 5 == 0 ? 50 : 1));
  }
  return weights;
}

inline bool is_legal(const AnyWord& guess, const AnyTurn& turn, solver::Mode mode) {
  if (mode == solver::Mode::kNormal) return true;
  return mode == solver::Mode::kHard ? is_legal_in_hard_mode(guess, turn)
                                     : is_consistent(guess, turn);
}

}  // namespace neurowordle::test
