#include "solver/dominance.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace neurowordle::solver {
namespace {

// A guess's features that matter, by their numbers. In hard mode their count is one more trait, so
// that a guess with all the traits of another has just the same ones.
class Traits {
 public:
  explicit Traits(const Position& position);

  int kinds() const { return kinds_; }
  int most_per_guess() const { return stride_ - 1; }
  std::span<const Index> of(int column) const {
    const Index* const own = &values_[size_t(column) * stride_];
    return {own + 1, own[0]};
  }

 private:
  int kinds_ = 0;
  int stride_;
  std::unique_ptr<Index[]> values_;  // for each guess, a count and then its traits
};

Traits::Traits(const Position& position) : stride_(2 * position.table->lexicon().length() + 2) {
  const PatternTable& table = *position.table;
  const bool hard = table.lexicon().mode() == Mode::kHard;
  int holders[kFeatureCount] = {};
  for (const int row : position.rows) {
    for (const Feature feature : table.features(row)) ++holders[feature.index];
  }
  for (const Demand demand : table.clues().demands) holders[demand.feature.index] = 0;

  constexpr Index kIrrelevant = 0xffff;
  Index numbers[kFeatureCount];
  for (int feature = 0; feature < kFeatureCount; ++feature) {
    const bool matters = holders[feature] > 0 && (hard || holders[feature] < position.size());
    numbers[feature] = matters ? Index(kinds_++) : kIrrelevant;
  }

  values_ = std::make_unique_for_overwrite<Index[]>(size_t(table.columns()) * stride_);
  for (int column = 0; column < table.columns(); ++column) {
    Index* const own = &values_[size_t(column) * stride_];
    int count = 0;
    for (const Feature feature : table.features(column)) {
      count += (own[1 + count] = numbers[feature.index]) != kIrrelevant;
    }
    own[1 + count] = Index(kinds_ + count);
    own[0] = Index(count + hard);
  }
  kinds_ += hard ? stride_ : 0;
}

// The guesses kept so far, as a set of bits for each trait.
class KeptGuesses {
 public:
  explicit KeptGuesses(int kinds) : kinds_(kinds) {}

  void add(std::span<const Index> traits) {
    const int place = count_++ % kGroup;
    if (place == 0) groups_.emplace_back(kinds_);
    for (const int trait : traits) groups_.back()[trait][place / 64] |= uint64_t(1) << place % 64;
  }

  bool any_has_all(std::span<const Index> traits) const {
    for (const std::vector<Bits>& holders : groups_) {
      Bits common;
      common.fill(~uint64_t(0));
      for (const int trait : traits) {
        for (size_t i = 0; i < common.size(); ++i) common[i] &= holders[trait][i];
      }
      if (std::reduce(common.begin(), common.end(), uint64_t(0), std::bit_or{})) return true;
    }
    return false;
  }

 private:
  static constexpr int kGroup = 1024;
  using Bits = std::array<uint64_t, kGroup / 64>;

  int kinds_;
  std::vector<std::vector<Bits>> groups_;
  int count_ = 0;
};

// A counting sort by reach and then by traits, which puts each guess after all that dominate it.
std::vector<Index> strongest_first(int columns, std::span<const Reach> reaches,
                                   const Traits& traits) {
  constexpr int kReachBits = 8;  // the highest bits of a reach are enough to sort by
  const unsigned highest = std::ranges::max(reaches);
  const int dropped = std::max(0, int(std::bit_width(highest)) - kReachBits);
  const int counts = traits.most_per_guess() + 1, ranks = ((highest >> dropped) + 1) * counts;
  const auto rank_of = [&](int column) {
    return ranks - 1 - ((reaches[column] >> dropped) * counts + int(traits.of(column).size()));
  };
  std::vector<int> places(ranks);
  for (int column = 0; column < columns; ++column) ++places[rank_of(column)];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), 0);
  std::vector<Index> order(columns);
  for (int column = 0; column < columns; ++column) order[places[rank_of(column)]++] = Index(column);
  return order;
}

}  // namespace

PatternTable without_dominated_guesses(const Position& position, std::span<const Reach> reaches) {
  const Traits traits(position);
  std::vector<Index> columns = strongest_first(position.table->columns(), reaches, traits);
  if (position.table->lexicon().mode() == Mode::kConsistent) return position.narrowed(columns);

  KeptGuesses kept(traits.kinds());
  for (const int row : position.rows) kept.add(traits.of(row));
  size_t count = 0;
  for (const Index column : columns) {
    if (kept.any_has_all(traits.of(column))) continue;
    kept.add(traits.of(column));
    columns[count++] = column;
  }
  return position.narrowed(std::span(columns).first(count));
}

}  // namespace neurowordle::solver
