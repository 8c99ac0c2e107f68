#pragma once

#include "solver/position.hpp"

namespace neurowordle::solver {

// A table of the candidates and of the other guesses that a best strategy may need, here or at any
// later turn, in order of falling reach. `reaches` is position.reaches().
//
// In normal mode, only the features that some candidates have and others lack tell anything. A
// guess is dropped if another has all of its telling features, since that one splits every subset
// of the candidates at least as finely.
//
// In hard mode, to learn more is also to be bound more. There a guess is dropped only if another
// has exactly the same features, among those that any candidate has. The two then show the same,
// demand the same, and are legal on the same boards.
//
// In the consistent mode even a letter that no candidate has binds later guesses, so none is
// dropped.
PatternTable without_dominated_guesses(const Position& position, std::span<const Reach> reaches);

}  // namespace neurowordle::solver
