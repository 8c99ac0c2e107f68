#include "population/cpu/breed.hpp"

#include <algorithm>
#include <vector>

namespace neurowordle::cpu {

void breed_litter(const Kernels& kernels, const BreedingPlan& plan, int first_child, int end_child,
                  Half* genomes, size_t slot_size) {
  const int segment_ends[kSegmentCount] = {Encoder0::kEnd, Encoder1::kEnd, Trunk0::kEnd,
                                           Trunk1::kEnd,   Trunk2::kEnd,   int(slot_size)};
  const int parent_count = plan.parents_per_child;
  const size_t row = size_t(first_child) * parent_count;
  const NoiseStream noise{plan.seed, plan.generation, plan.noise_streams[first_child]};
  const Heredity heredity(noise);
  std::vector<const Half*> parents(parent_count);

  // A piece at a time, each within one segment and small enough to stay in the first cache.
  for (int first = 0, count = 0; first < int(slot_size); first += count) {
    const int segment = segment_of(first);
    count = std::min(kMaxMutation, segment_ends[segment] - first);
    for (int i = 0; i < parent_count; ++i) {
      parents[i] = genomes + plan.parents[row + i] * slot_size + first;
    }

    alignas(64) float inherited[kMaxMutation], normals[kMaxMutation];
    if (plan.crossover == Crossover::kBlend) {
      kernels.blend(parents.data(), &plan.weights[row], parent_count, count, inherited);
    } else {
      for (int i = 0; i < count; ++i) {
        inherited[i] =
            to_float(parents[heredity.donor(first + i, plan.crossover, parent_count)][i]);
      }
    }
    kernels.draw_normals(noise, first, count, normals);
    for (int i = 0; plan.is_sparse_at(first) && i < count; ++i) {
      if (!heredity.mutates(first + i, plan.tail_share, plan.weight_share)) normals[i] = 0;
    }

    for (int child = first_child; child < end_child; ++child) {
      kernels.mutate(inherited, 1 - plan.decay[segment], normals,
                     plan.noise_scales[child] * plan.sigma[segment], count,
                     genomes + plan.children[child] * slot_size + first);
    }
  }
}

}  // namespace neurowordle::cpu
