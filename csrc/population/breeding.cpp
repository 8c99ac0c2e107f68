#include "population/breeding.hpp"

#include <algorithm>

#include "common/require.hpp"

namespace neurowordle {

Crossover parse_crossover(std::string_view name) {
  std::string known;
  for (size_t index = 0; index < std::size(kCrossoverNames); ++index) {
    if (name == kCrossoverNames[index]) return Crossover(index);
    known += index == 0 ? "" : index + 1 == std::size(kCrossoverNames) ? " or " : ", ";
    known += kCrossoverNames[index];
  }
  refuse("'", name, "' is not a crossover: use ", known);
}

std::vector<int32_t> BreedingPlan::litters() const {
  const auto same_rows = [&](auto table, size_t child) {
    return std::ranges::equal(table.subspan((child - 1) * parents_per_child, parents_per_child),
                              table.subspan(child * parents_per_child, parents_per_child));
  };
  std::vector<int32_t> starts;
  for (size_t child = 0; child < children.size(); ++child) {
    const bool is_twin = child > 0 && noise_streams[child] == noise_streams[child - 1] &&
                         same_rows(parents, child) && same_rows(weights, child);
    if (!is_twin) starts.push_back(int32_t(child));
  }
  starts.push_back(int32_t(children.size()));
  return starts;
}

}  // namespace neurowordle
