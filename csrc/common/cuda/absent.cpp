// status.hpp in a build without CUDA.
#include "common/cuda/status.hpp"

namespace neurowordle::cuda {

Status status() { return {"", "neurowordle was built without CUDA"}; }
size_t free_bytes() { refuse(status().problem); }

}  // namespace neurowordle::cuda
