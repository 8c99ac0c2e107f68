#include "solver/search.hpp"

#include <algorithm>

#include "common/parallel.hpp"
#include "solver/dominance.hpp"

namespace neurowordle::solver {
namespace {

// These trade one kind of work for another. They were set by timing, and change no cost.
constexpr int kFewestToNarrow = 32;       // candidates
constexpr int kContendersToNarrow = 500;  // guesses

// The lowest reach with which a guess could cost less than the limit. With two turns it must tell
// all the candidates apart, and with more it must at least tell something.
Reach reach_needed(const Position& position, Cost weight, Cost limit) {
  const Cost useful = position.turns == 2 ? weight : position.heaviest() + 1;
  return Reach(std::clamp(3 * weight - limit + 1, useful, 2 * weight + 1));
}

// Raises a bound by one pass over the guesses. It may stop at `enough`, which saves most of a pass.
Bound bound_from_reach(const Position& position, Cost known, Cost enough) {
  const Cost weight = position.weight();
  // A glance tried every candidate, and no other guess can cost less than twice the weight.
  if (position.size() <= kMostForGlance && known < 2 * weight) return {known, false};

  std::optional<PatternTable> storage;
  const Reach ceiling = Reach(3 * weight - known);
  const Reach floor = reach_needed(position, weight, enough) - 1;
  const Reach reach =
      std::min(ceiling, position.with_legal_guesses(storage).highest_reach(ceiling, floor));
  if (position.turns == 2 && reach < weight) return {kUnwinnable, true};
  // Without weights, such a reach leaves at most one bucket of two words, and none larger.
  const bool is_plain = reach > weight || (reach == weight && position.turns > 2);
  return {3 * weight - reach, is_plain && reach > floor && !position.table->is_weighted()};
}

// The guesses that are worth trying, by falling reach. Among equals answers come first: the order
// is the lexicon's, reversed, so it is the same on any table.
class Contenders {
 public:
  Contenders(const PatternTable& table, std::vector<Reach> reaches)
      : table_(&table), reaches_(std::move(reaches)) {}

  std::span<const Reach> reaches() const { return reaches_; }
  size_t count(Reach needed) const { return columns_from(needed).size(); }

  // The next column whose reach is at least `needed`, which must not fall between calls. The best
  // ones are listed first, since trying them usually rules out most of the others.
  std::optional<int> next(Reach needed) {
    if (queue_.empty() && listed_from_ > needed) {
      const Reach from = listed_from_ == kNone ? std::max(needed, highest()) : needed;
      for (const Index column : columns_from(from)) {
        if (reaches_[column] >= listed_from_) continue;
        queue_.push_back(uint64_t(reaches_[column]) << 32 | uint32_t(table_->id(column)) << 16 |
                         column);
      }
      std::sort(queue_.begin(), queue_.end());
      listed_from_ = from;
    }
    if (queue_.empty() || Reach(queue_.back() >> 32) < needed) return std::nullopt;
    const int column = Index(queue_.back());
    queue_.pop_back();
    return column;
  }

 private:
  static constexpr Reach kNone = std::numeric_limits<Reach>::max();

  Reach highest() const { return table_->kernels().highest(reaches_.data(), table_->width()); }

  std::vector<Index> columns_from(Reach needed) const {
    const auto columns = std::make_unique_for_overwrite<Index[]>(table_->width());
    const int count =
        table_->kernels().find_contenders(reaches_.data(), table_->width(), needed, columns.get());
    return {columns.get(), columns.get() + count};
  }

  const PatternTable* table_;
  std::vector<Reach> reaches_;
  std::vector<uint64_t> queue_;  // reach, id and column, with the next one last
  Reach listed_from_ = kNone;
};

}  // namespace

Search::Search(BoundCache& cache, int breadth, const Stop& stop)
    : cache_(cache), breadth_(breadth), stop_(stop) {}

Cost Search::cost(const Position& position, Cost limit) {
  const Bound glanced = glance(position);
  if (glanced.exact) return glanced.value;
  const Fingerprint key = cache_.fingerprint(position);
  const Bound known = cache_.find(key).value_or(glanced);
  if (known.exact || known.value >= limit) return known.value;

  const std::optional<Choice> best = best_guess(position, known.value, limit);
  const Bound found = best ? Bound{best->cost, true} : Bound{limit, limit == kUnwinnable};
  cache_.store(key, found);
  return found.value;
}

std::optional<Search::Choice> Search::best_guess(const Position& given, Cost floor, Cost limit) {
  std::optional<PatternTable> legal, undominated;
  Position position = given.with_legal_guesses(legal);
  const Cost weight = position.weight();
  const auto needed = [&] { return reach_needed(position, weight, limit); };

  // Dropping dominated guesses takes a while, and pays only if many guesses are left to refute.
  const bool may_narrow = breadth_ == kEveryGuess && position.size() >= kFewestToNarrow &&
                          position.table->lexicon().mode() != Mode::kConsistent;
  Contenders contenders(*position.table, position.reaches(may_narrow ? 0 : needed()));
  if (may_narrow && contenders.count(needed()) >= kContendersToNarrow) {
    undominated = without_dominated_guesses(position, contenders.reaches());
    position = Position::whole(*undominated, position.turns);
    contenders = Contenders(*undominated, position.reaches());
    undominated->set_ceilings(contenders.reaches());
  }

  std::optional<Choice> best;
  for (int tried = 0; tried < breadth_ && limit > floor; ++tried) {
    const std::optional<int> column = contenders.next(needed());
    if (!column) break;
    const Cost cost = cost_of_guess(position, *column, limit);
    if (cost >= limit) continue;
    best = Choice{cost, position.table->id(*column)};
    limit = cost;
  }
  return best;
}

// The bounds of all the buckets are raised together, by ever dearer means, since most guesses are
// refuted by their sum long before any bucket has to be searched.
Cost Search::bound_buckets(const Position& position, const Split& split, Cost limit,
                           std::vector<OpenBucket>& open) {
  Cost total = position.weight();
  for (const Bucket& bucket : split.buckets()) total += split.least_cost(bucket);

  // First, what is plain or already known.
  for (const Bucket& bucket : split.buckets()) {
    if (total >= limit || (bucket.size <= 2 && position.turns > 2)) break;
    const Position next = split.after(bucket);
    Bound bound = glance(next);
    if (!bound.exact) {
      const Fingerprint key = cache_.fingerprint(next);
      const std::optional<Bound> known = cache_.find(key);
      bound = known.value_or(bound);
      if (!bound.exact)
        bound.value = std::max(bound.value, 3 * next.weight() - position.table->ceiling());
      if (!bound.exact) open.push_back({next, key, bound, known.has_value()});
    }
    total += bound.value - next.least_cost();
  }

  // Then one pass over the guesses for each bucket, largest first.
  for (auto next = open.begin(); next != open.end() && total < limit; ++next) {
    if (next->is_cached) continue;
    const Cost enough = limit == kUnwinnable ? limit : next->bound.value + (limit - total);
    const Bound raised = bound_from_reach(next->position, next->bound.value, enough);
    // A pass that stopped early gives no bound worth keeping.
    if (raised.exact || raised.value < enough) cache_.store(next->key, raised);
    total += raised.value - next->bound.value;
    next->bound = raised;
  }
  return std::min(total, kUnwinnable);
}

Cost Search::bound_of_guess(const Position& position, int column) {
  std::vector<OpenBucket> open;
  return bound_buckets(position, Split(position, column), kUnwinnable, open);
}

Cost Search::cost_of_guess(const Position& position, int column, Cost limit, int threads) {
  stop_.check();
  const Split split(position, column);
  std::vector<OpenBucket> open;
  const Cost bound = bound_buckets(position, split, limit, open);
  if (bound >= limit) return bound;

  // Last, a search of each bucket, largest first, within what the others leave of the limit. The
  // sum only rises, so if it ends below the limit then every search ended below its own.
  std::erase_if(open, [](const OpenBucket& next) { return next.bound.exact; });
  std::atomic<Cost> sum = bound;
  parallel_for(int(open.size()), threads, [&](int index, int) {
    const Cost slack = limit - sum;
    if (slack <= 0) return;
    const Cost known = open[index].bound.value;
    sum += cost(open[index].position, limit == kUnwinnable ? limit : known + slack) - known;
  });
  return std::min<Cost>(sum, kUnwinnable);
}

int Search::best_column(const Position& position) {
  const Cost least = cost(position, kUnwinnable);
  return position.table->column_of(best_guess(position, least, least + 1).value().id);
}

Strategy Search::strategy(const Position& position, int column, int threads) {
  const auto choose = [&](const Position& next) { return best_column(next); };
  return play_out(position, column, choose, threads);
}

Strategy Search::best_strategy(const Position& position) {
  std::optional<PatternTable> storage;
  const Position legal = position.with_legal_guesses(storage);
  return strategy(legal, best_column(legal), 1);
}

}  // namespace neurowordle::solver
