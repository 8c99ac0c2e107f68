// The arena's GPU half in a build without nvcc.
#include "common/cuda/status.hpp"
#include "training/gpu_costs.hpp"

namespace neurowordle::training {

std::unique_ptr<GpuCosts> make_gpu_costs(std::span<const Word>, std::span<const uint8_t>, int,
                                         Mask) {
  refuse(cuda::status().problem);
}

}  // namespace neurowordle::training
