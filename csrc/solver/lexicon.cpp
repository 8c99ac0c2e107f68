#include "solver/lexicon.hpp"

#include <algorithm>
#include <iterator>

#include "common/require.hpp"
#include "common/simd.hpp"

namespace neurowordle::solver {
namespace {

constexpr auto alphabetically = [](const Word& a, const Word& b) {
  return std::ranges::lexicographical_compare(a, b);
};

void sort_distinct(std::vector<Word>& words, const char* kind) {
  if (!std::ranges::is_sorted(words, alphabetically)) std::ranges::sort(words, alphabetically);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  require(words.size() <= kMaxWords, "there are more than ", kMaxWords, " ", kind);
}

}  // namespace

const Kernels& kernels_for(const std::string& simd) { return NW_KERNELS_OF_LEVEL(simd); }

Lexicon::Lexicon(std::vector<Word> answers, std::vector<Word> guesses, bool hard,
                 const std::string& simd)
    : hard_(hard), kernels_(kernels_for(simd)) {
  require(!answers.empty(), "there are no answers");
  sort_distinct(answers, "answers");
  sort_distinct(guesses, "guesses");
  std::ranges::set_difference(guesses, answers, std::back_inserter(words_), alphabetically);
  first_answer_ = size();
  words_.insert(words_.end(), answers.begin(), answers.end());
  features_.reserve(words_.size());
  for (const Word& word : words_) features_.push_back(Features::of(word));
}

std::optional<int> Lexicon::find(const Word& word) const {
  const std::span<const Word> all = words_;
  for (const std::span part : {all.first(first_answer_), all.subspan(first_answer_)}) {
    const auto found = std::ranges::lower_bound(part, word, alphabetically);
    if (found != part.end() && *found == word) return int(&*found - all.data());
  }
  return std::nullopt;
}

}  // namespace neurowordle::solver
