// How children are made from parents.
#pragma once

#include <span>
#include <vector>

#include "population/heredity.hpp"

namespace neurowordle {

// What is the same for every child of a plan.
struct BreedingSettings {
  int parents_per_child = 0;
  Vector<kSegmentCount> sigma{};
  Vector<kSegmentCount> decay{};
  uint64_t seed = 0;
  uint64_t generation = 0;
  Crossover crossover = Crossover::kBlend;
  float tail_share = 1;    // of the tail's rows, that mutate
  float weight_share = 1;  // of the single genes, that mutate

  // Whether some genes of this one's segment may go without noise.
  NW_INLINE bool is_sparse_at(int gene) const {
    return weight_share < 1 || (gene >= kNetworkSize && tail_share < 1);
  }
};

// Gene by gene, computed in fp32 and rounded once:
//   child = (1 - decay) * inherited + noise_scale * sigma * noise
// where a blend inherits sum(weight * parent), and the other crossovers the donor's gene.
// A child depends on its own row of the plan alone, so any subset can be built anywhere.
struct BreedingPlan : BreedingSettings {
  std::span<const int32_t> children;        // slots, none of them a parent
  std::span<const int32_t> parents;         // slots: [children, parents_per_child]
  std::span<const float> weights;           // [children, parents_per_child]
  std::span<const uint32_t> noise_streams;  // [children]; equal streams give equal noise
  std::span<const float> noise_scales;      // [children]; 0 for none, -1 for a mirror image

  // Neighbours that differ only in their noise scale are a litter, and share most of the work.
  // Returns the first child of each, then the number of children.
  std::vector<int32_t> litters() const;
};

}  // namespace neurowordle
