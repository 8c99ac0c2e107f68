#pragma once

#include "population/cuda/pass.cuh"

namespace neurowordle::cuda {

// Chooses a word for the nodes of one depth, and answers their queries if there are any.
class Scorer {
 public:
  explicit Scorer(int multiprocessors);

  void run(const Pass& pass, int depth, const Queue& queue) const;

 private:
  int resident_blocks_;
  size_t shared_bytes_;
};

}  // namespace neurowordle::cuda
