#include "solver/lexicon.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "common/require.hpp"
#include "common/simd.hpp"

namespace neurowordle::solver {
namespace {

// Rounding can add one for each word, and the sum must stay below 2^30.
constexpr double kMostTotalWeight = (1 << 30) - 2 * kMaxWords;

// The places of the distinct words, in alphabetical order.
std::vector<int> by_spelling(const std::vector<AnyWord>& words, const char* kind) {
  std::vector<int> order(words.size());
  std::iota(order.begin(), order.end(), 0);
  const auto before = [&](int a, int b) { return words[a] < words[b]; };
  if (!std::is_sorted(order.begin(), order.end(), before)) {
    std::sort(order.begin(), order.end(), before);
  }
  const auto same = [&](int a, int b) { return words[a] == words[b]; };
  order.erase(std::unique(order.begin(), order.end(), same), order.end());
  require(order.size() <= kMaxWords, "there are more than ", kMaxWords, " ", kind);
  return order;
}

// A power of two keeps the ratios of whole numbers exact.
std::vector<Weight> as_integers(const std::vector<double>& weights) {
  double sum = 0;
  for (const double weight : weights) {
    require(weight >= 0, "a weight must be a number of 0 or more");
    sum += weight;
  }
  if (weights.empty()) return {};
  require(sum > 0 && std::isfinite(sum), "the weights must have a finite sum above 0");
  int shift = std::ilogb(kMostTotalWeight) - std::ilogb(sum);
  shift -= std::ldexp(sum, shift) > kMostTotalWeight;
  std::vector<Weight> integers;
  for (const double weight : weights) {
    integers.push_back(std::max(1, Weight(std::lround(std::ldexp(weight, shift)))));
  }
  const bool all_equal = std::ranges::count(integers, integers[0]) == std::ssize(integers);
  return all_equal ? std::vector<Weight>() : integers;
}

// A letter's number is its place in the alphabet. This one keeps a hint of each place by the
// letter's lowest byte, which saves most searches.
class GrowingAlphabet {
 public:
  const std::u32string& letters() const { return letters_; }

  Letter number_of(char32_t letter) {
    Letter& place = hints_[letter & 0xff];
    if (place < letters_.size() && letters_[place] == letter) return place;
    if (letters_.find(letter) == letters_.npos) letters_ += letter;
    require(letters_.size() <= kMostLetters, "the words use more than ", kMostLetters, " letters");
    return place = Letter(letters_.find(letter));
  }

 private:
  std::u32string letters_;
  Letter hints_[256] = {};
};

// Writes the counts that go with `count` placed letters, right after them.
void add_counts(Feature* placed, int count) {
  uint8_t copies[kMostLetters] = {};
  for (int at = 0; at < count; ++at) {
    const Letter letter = placed[at].letter();
    placed[count + at] = Feature::more_than(letter, copies[letter]++);
  }
}

}  // namespace

const Kernels& kernels_for(const std::string& simd) { return NW_KERNELS_OF_LEVEL(simd); }

Lexicon::Lexicon(GameDefinition game, const std::string& simd)
    : mode_(game.mode), turns_(game.turns), kernels_(kernels_for(simd)) {
  require(!game.answers.empty(), "there are no answers");
  require(turns_ >= 1 && turns_ <= kMostTurns, "a game has from 1 to ", kMostTurns, " turns");
  require(game.weights.empty() || game.weights.size() == game.answers.size(),
          "there must be one weight for each answer");
  length_ = game.answers.front().length;

  const std::vector<int> answers = by_spelling(game.answers, "answers");
  auto answer = answers.begin();
  words_.reserve(game.guesses.size() + answers.size());
  for (const int guess : by_spelling(game.guesses, "guesses")) {
    const AnyWord& word = game.guesses[guess];
    while (answer != answers.end() && game.answers[*answer] < word) ++answer;
    if (answer == answers.end() || game.answers[*answer] != word) words_.push_back(word);
  }
  first_answer_ = size();

  const std::vector<Weight> weights = as_integers(game.weights);
  std::vector<int64_t> order;  // the negated weight, then the place in `answers`
  for (size_t place = 0; place < answers.size(); ++place) {
    order.push_back((weights.empty() ? 0 : -int64_t(weights[answers[place]]) * kMaxWords) + place);
  }
  std::sort(order.begin(), order.end());
  answers_by_spelling_.resize(answers.size());
  for (const int64_t key : order) {
    const int place = key & (kMaxWords - 1);
    answers_by_spelling_[place] = Index(size());
    words_.push_back(game.answers[answers[place]]);
    if (!weights.empty()) weights_.push_back(weights[answers[place]]);
  }
  if (is_weighted()) {
    mean_weight_ = std::accumulate(weights_.begin(), weights_.end(), 0.0) / double(weights_.size());
  }

  const int width = round_up(size(), kBlock);
  letters_.resize(size_t(length_) * width);
  features_.resize(words_.size() * 2 * length_);
  GrowingAlphabet alphabet;
  for (int id = 0; id < size(); ++id) {
    require_length(words_[id], length_);
    Feature* const own = &features_[size_t(id) * 2 * length_];
    for (int p = 0; p < length_; ++p) {
      own[p] = Feature::placed(letters_[p * width + id] = alphabet.number_of(words_[id][p]), p);
    }
    add_counts(own, length_);
  }
  alphabet_ = alphabet.letters();
}

std::optional<int> Lexicon::find(const AnyWord& word) const {
  const auto others = std::span(words_).first(first_answer_);
  const auto other = std::lower_bound(others.begin(), others.end(), word);
  if (other != others.end() && *other == word) return int(other - others.begin());
  const auto answer =
      std::ranges::lower_bound(answers_by_spelling_, word, {}, [&](int id) { return words_[id]; });
  if (answer != answers_by_spelling_.end() && words_[*answer] == word) return *answer;
  return std::nullopt;
}

bool Lexicon::has(int id, Feature feature) const {
  const std::span<const Feature> own = features(id);
  if (feature.is_placed()) return own[feature.position()] == feature;
  bool found = false;
  for (const Feature count : own.subspan(length_)) found |= count == feature;
  return found;
}

std::vector<Feature> Lexicon::features_of(const AnyWord& word) const {
  std::vector<Feature> features;
  for (int position = 0; position < length_; ++position) {
    const size_t letter = alphabet_.find(word[position]);
    if (letter != alphabet_.npos) features.push_back(Feature::placed(Letter(letter), position));
  }
  features.resize(2 * features.size());
  add_counts(features.data(), int(features.size() / 2));
  return features;
}

}  // namespace neurowordle::solver
