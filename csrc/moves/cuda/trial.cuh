#pragma once

#include "common/cuda/runtime.cuh"
#include "moves/cuda/layout.cuh"
#include "moves/trial.hpp"

namespace neurowordle::moves::cuda {

// A generation's trials. Every pointer is one that the GPU can use.
struct Trials {
  Tables tables;
  TrialSettings settings;
  const Game* games;  // [ledger.boards]
  const PackedCentre* centre;
  const WeightTile* embedding;  // 64 actions to a tile
  int mutants;

  Ledger ledger;
  Outcome* outcomes;  // [boards, mutants]
  int32_t* moves;     // the centre's
};

void hold(const Trials& trials, const Stream& stream);

}  // namespace neurowordle::moves::cuda
