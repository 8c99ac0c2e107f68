#pragma once

#include "solver/bound_cache.hpp"

namespace neurowordle::solver {

constexpr Cost kUnwinnable = Cost(1) << 44;  // above any cost, and safe to add
constexpr int kMostForGlance = 12;           // candidates; set by timing, and changes no cost

// What trying only the candidates as guesses shows of a position's cost. For most small positions
// that is the cost itself. A larger position than kMostForGlance just gets its least cost.
Bound glance(const Position& position);

}  // namespace neurowordle::solver
