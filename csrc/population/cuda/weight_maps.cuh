// Tells Hopper's copy engine where the genomes' layers lie.
#pragma once

#include <cuda.h>

#include "population/cuda/genes.cuh"

namespace neurowordle::cuda {

// Each map is a stack of one layer's matrices, one for each slot, to be read in tiles.
struct WeightMaps {
  enum { kEncoder0, kEncoder1, kTrunk0, kTrunk1, kTrunk2, kVirginRow, kCount };

  CUtensorMap maps[kCount];

  static WeightMaps of(Slots genomes, int slot_count);
};

}  // namespace neurowordle::cuda
