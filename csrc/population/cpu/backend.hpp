#pragma once

#include <string>

#include "population/backend.hpp"

namespace neurowordle::cpu {

// The most that one thread holds while it evaluates.
size_t workspace_bytes(int action_count, int games);

// `spec` must outlive the back end. An empty `simd` takes the best level.
std::unique_ptr<Backend> make_backend(const PopulationSpec& spec, int threads,
                                      const std::string& simd);

}  // namespace neurowordle::cpu
