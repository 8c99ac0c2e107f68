// Which vector instructions to use. A SIMD level is "avx512", "avx2" or "portable". A file of hot
// loops is compiled once for each level, and the level is chosen at run time.
#pragma once

#include <string>
#include <vector>

namespace neurowordle {

// The levels that this processor can run, best first.
std::vector<std::string> simd_levels();

// Returns `name`, or the best level if it is empty. Refuses a level that this processor lacks.
std::string choose_simd_level(const std::string& name);

}  // namespace neurowordle

// The `kKernels` table of a level. It expects a namespace for each level where it is used, and is a
// macro so that a build for another processor never mentions the tables that it lacks.
#ifdef __x86_64__
#define NW_KERNELS_OF_LEVEL(name)                         \
  (choose_simd_level(name) == "avx512" ? avx512::kKernels \
   : choose_simd_level(name) == "avx2" ? avx2::kKernels   \
                                       : portable::kKernels)
#else
#define NW_KERNELS_OF_LEVEL(name) (choose_simd_level(name), portable::kKernels)
#endif
