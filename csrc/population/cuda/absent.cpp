// The CUDA back end of a build without nvcc.
#include "common/require.hpp"
#include "population/cuda/backend.hpp"

namespace neurowordle::cuda {

size_t workspace_bytes(int, int, int, bool) { refuse(status().problem); }
std::unique_ptr<Backend> make_backend(const PopulationSpec&) { refuse(status().problem); }

}  // namespace neurowordle::cuda
