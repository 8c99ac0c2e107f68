#include "common/simd.hpp"

#include "common/require.hpp"

namespace neurowordle {

std::vector<std::string> simd_levels() {
  std::vector<std::string> levels;
#ifdef __x86_64__
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (has_avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512vnni")) {
    levels.push_back("avx512");
  }
  if (has_avx2) levels.push_back("avx2");
#endif
  levels.push_back("portable");
  return levels;
}

std::string choose_simd_level(const std::string& name) {
  std::string known;
  for (const std::string& level : simd_levels()) {
    if (name.empty() || name == level) return level;
    known += (known.empty() ? "" : ", ") + level;
  }
  refuse("this processor has no SIMD level '", name, "'; it has ", known);
}

}  // namespace neurowordle
