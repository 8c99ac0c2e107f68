#pragma once

#include "moves/backend.hpp"
#include "moves/cpu/ledger.hpp"
#include "population/cpu/kernels.hpp"

namespace neurowordle::moves::cpu {

// Moves one layer of the state, as moves/step.hpp defines it.
void step_layer(const neurowordle::cpu::Kernels& kernels, const Ledger& ledger,
                const StepSettings& settings, int layer, State& state);

}  // namespace neurowordle::moves::cpu
