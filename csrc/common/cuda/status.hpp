// Whether there is a GPU to use. This is plain C++, so that callers need no nvcc. In a build
// without CUDA, absent.cpp implements it.
#pragma once

#include <stdexcept>
#include <string>

#include "common/require.hpp"

namespace neurowordle::cuda {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Status {
  std::string name;     // of the GPU, if there is one that we can use
  std::string problem;  // otherwise, why not

  bool usable() const { return problem.empty(); }
};

Status status();

inline void require_gpu() {
  const Status gpu = status();
  require(gpu.usable(), "no GPU can be used: ", gpu.problem);
}

// The GPU's unused memory.
size_t free_bytes();

}  // namespace neurowordle::cuda
