// What advice minimises: the guesses of all the candidates' games, each counted by its answer's
// weight, plus a price for each game that is lost. All of it is in integers, so that equal costs
// are equal on every machine.
#pragma once

#include <limits>

#include "solver/position.hpp"

namespace neurowordle::advice {

using solver::Cost;
using solver::Position;

// In guesses. At this price, one loss among equally likely answers outweighs any saving.
constexpr Cost kMaxLossPrice = 1 << 23;
constexpr Cost kNoLimit = std::numeric_limits<Cost>::max() / 2;

struct Outcome {
  Cost cost = 0;  // weighted guesses + loss price * lost; a lost game has one extra guess
  Cost lost = 0;  // the weight of the answers that are not found in time
};

// No play does better: at best the heaviest candidate takes one guess, and all others two. It is
// the true outcome of a trivial position.
inline Outcome floor_of(const Position& position, Cost loss_price) {
  const Cost total = position.weight(), others = total - position.heaviest();
  if (position.turns == 0) return {total * (1 + loss_price), total};
  if (position.turns == 1) return {total + others * (1 + loss_price), others};
  return {total + others, 0};
}

// Nothing beats guessing the heaviest candidate.
inline bool is_trivial(const Position& position) {
  return position.turns <= 1 || position.size() <= 2;
}

inline uint64_t mixed(uint64_t hash, uint64_t value) {
  hash = (hash + value + 1) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

}  // namespace neurowordle::advice
