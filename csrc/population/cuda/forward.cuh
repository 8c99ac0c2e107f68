#pragma once

#include "population/cuda/pass.cuh"
#include "population/cuda/weight_maps.cuh"

namespace neurowordle::cuda {

// Turns the nodes of one depth into policy vectors.
class Forward {
 public:
  Forward(Slots genomes, int slot_count, int multiprocessors);

  void run(const Pass& pass, int depth, const Queue& queue) const;

 private:
  WeightMaps maps_{};
  Grid grid_;
};

}  // namespace neurowordle::cuda
