#include "advice/search.hpp"

#include <algorithm>
#include <utility>

namespace neurowordle::advice {
namespace {

constexpr int kMostInTrap = 150;  // candidates
constexpr int kBreadthFactorInTrap = 5;
constexpr size_t kMostKnown = 4'000'000;  // positions; about 250 MB

uint64_t hash_of(const Position& position) {
  uint64_t demands = 0;  // a sum, since their order doesn't matter
  const auto add = [&](solver::Demand demand) {
    demands += mixed(mixed(0, demand.feature.index), demand.is_present);
  };
  for (const solver::Demand demand : position.table->clues().demands) add(demand);
  position.for_each_new_demand(add);
  uint64_t hash = mixed(demands, position.turns);
  for (const int row : position.rows) hash = mixed(hash, position.table->id(row));
  return hash;
}

}  // namespace

Search::Known& Search::known_about(const Position& position) {
  work_.spend(150 + 4 * position.size());
  if (known_.size() >= kMostKnown && is_exact()) throw OutOfWork{};
  const auto [entry, is_new] = known_.try_emplace(hash_of(position));
  if (is_new) entry->second.outcome = floor_of(position, loss_price_);
  return entry->second;
}

Outcome Search::solve(const Position& position, Cost limit) {
  if (is_trivial(position)) return floor_of(position, loss_price_);
  Known& known = known_about(position);
  if (!known.is_final && known.outcome.cost < limit) {
    known.outcome = best_guess(position, limit).outcome;
    known.is_final = known.outcome.cost < limit;
  }
  return known.outcome;
}

Outcome Search::after_guess(const Position& position, int column, Cost limit) {
  work_.spend(400 + 30 * position.size());
  const solver::Split split(position, column);
  const auto buckets = split.buckets();
  Outcome sum{position.weight(), 0};
  std::vector<Cost> floors;
  floors.reserve(buckets.size());
  for (const solver::Bucket& bucket : buckets) {
    sum.cost += floors.emplace_back(floor_of(split.after(bucket), loss_price_).cost);
  }
  // Most guesses of a proof fail on these better floors, before any bucket is solved.
  for (size_t at = 0; is_exact() && at < buckets.size() && sum.cost < limit; ++at) {
    const Position next = split.after(buckets[at]);
    if (is_trivial(next)) break;
    const Cost floor = scanned_floor(next);
    sum.cost += floor - std::exchange(floors[at], floor);
  }
  for (size_t at = 0; at < buckets.size() && sum.cost < limit; ++at) {
    sum.cost -= floors[at];
    const Outcome part = solve(split.after(buckets[at]), limit - sum.cost);
    sum = {sum.cost + part.cost, sum.lost + part.lost};
  }
  return sum;
}

// A probe, which is a guess that can't be the answer, costs at least twice the position's weight.
// So a candidate that costs less spares the scan of every legal guess.
Cost Search::scanned_floor(const Position& position) {
  Known& known = known_about(position);
  if (known.is_final || std::exchange(known.is_scanned, true)) return known.outcome.cost;

  const Cost total = position.weight();
  Cost floor = kNoLimit;
  for (const Option& option : options_of_candidates(position)) {
    floor = std::min(floor, option.floor.cost);
  }
  if (floor > 2 * total) {
    // The table may hold guesses that hard mode forbids here, which only loosens the bound.
    work_.spend(work_of_scan(position) / 2);
    const Cost reach = position.highest_reach(solver::Reach(total));
    floor = std::clamp(3 * total - reach, 2 * total, floor);
  }
  return known.outcome.cost = std::max(known.outcome.cost, floor);
}

Choice Search::best_guess(const Position& position, Cost limit) {
  const Cost total = position.weight(), floor_of_probes = 2 * total;
  const bool is_negligible = total < negligible_;
  Choice best{{limit, 0}};
  const auto is_good_enough = [&] {
    return is_negligible && best.column >= 0 && best.outcome.lost == 0;
  };

  // Most positions end here, with no table and no split of their own.
  std::vector<Option> candidates = options_of_candidates(position);
  Cost open_floor = floor_of_probes;
  for (const Option& option : candidates) {
    if (!option.is_settled) open_floor = std::min(open_floor, option.floor.cost);
    if (option.is_settled && option.floor.cost < best.outcome.cost) {
      best = {option.floor, option.column};
    }
  }
  if (best.outcome.cost <= open_floor || is_good_enough()) return best;

  std::optional<solver::PatternTable> storage;
  const Position legal = position.with_legal_guesses(storage);
  if (storage) {
    work_.spend(1500 + position.table->width() / 4 + storage->width() * (8 + storage->rows() / 2));
    candidates = options_of_candidates(legal);
  }
  Partitions partitions;
  if (!is_negligible) {
    std::erase_if(candidates, [&](const Option& one) { return one.floor.cost > floor_of_probes; });
  }
  try_options(legal, candidates, best, partitions);
  if (best.outcome.cost <= floor_of_probes || is_good_enough()) return best;

  const std::vector<int> columns =
      is_exact() ? columns_that_reach(legal, 3 * total - best.outcome.cost + 1, work_)
                 : promising_columns(legal, 12 + 8 * breadth_, work_);
  try_options(legal, options_of(legal, columns, loss_price_, work_), best, partitions);
  return best;
}

std::vector<Option> Search::options_of_candidates(const Position& position) {
  const auto heaviest = position.rows.first(std::min(position.size(), 4 + 4 * breadth_));
  return options_of(position, std::vector<int>(heaviest.begin(), heaviest.end()), loss_price_,
                    work_);
}

void Search::try_options(const Position& position, std::span<const Option> options, Choice& best,
                         Partitions& tried_partitions) {
  // In hard mode, guesses that split alike still differ in what they demand of the next one.
  const bool may_skip_alike =
      !is_exact() || position.table->lexicon().mode() == solver::Mode::kNormal;
  const Cost total = position.weight();
  int tried = 0;
  for (const Option& option : options) {
    if (option.floor.cost >= best.outcome.cost) continue;
    if (option.is_settled) {
      best = {option.floor, option.column};
      continue;
    }
    // The estimates don't foresee a trap of look-alikes, so a costly loss earns more tries.
    const bool is_trap =
        position.size() <= kMostInTrap && best.outcome.lost * loss_price_ > total / 4;
    if (tried >= breadth_ * (is_trap ? kBreadthFactorInTrap : 1)) continue;
    if (may_skip_alike && !tried_partitions.insert(option.partition).second) continue;
    ++tried;
    const Outcome outcome = after_guess(position, option.column, best.outcome.cost);
    if (outcome.cost < best.outcome.cost) best = {outcome, option.column};
  }
}

}  // namespace neurowordle::advice
