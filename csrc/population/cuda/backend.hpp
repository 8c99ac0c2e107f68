// The GPU back end, in plain C++ so that callers need no nvcc. In a build without CUDA, absent.cpp
// implements it.
#pragma once

#include "common/cuda/status.hpp"
#include "population/backend.hpp"

namespace neurowordle::cuda {

// The most that an evaluation holds on the device, beside the genomes.
size_t workspace_bytes(int genomes, int games, int action_count, bool shares_tail);

// `spec` must outlive the back end.
std::unique_ptr<Backend> make_backend(const PopulationSpec& spec);

}  // namespace neurowordle::cuda
