// The CUDA back end of a build without nvcc.
#include "common/cuda/status.hpp"
#include "moves/backend.hpp"

namespace neurowordle::moves {

std::unique_ptr<Backend> make_cuda_backend(const Spec&, const Lists&) {
  refuse(neurowordle::cuda::status().problem);
}

}  // namespace neurowordle::moves
