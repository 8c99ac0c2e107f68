// Mixes parents and adds noise. A litter is the children that share parents and a noise stream.
//
// Shapes: [parents of each, genes] becomes [children of the litter, genes], for each litter.
// Threads: a thread makes two groups of eight genes of one litter. Each takes a 16-byte load from
//   each parent, one draw from the noise stream and a store for each child. blockIdx.x is the
//   litter and varies fastest, so that all blocks read the same stretch of the parents together.
// Shared memory: none.
#include "population/cuda/breed.cuh"

#include "population/backend.hpp"
#include "population/cuda/fragment.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kBreedThreads = 256;
// With one group to a thread, following the plan would take as many instructions as the genes do.
constexpr int kGroupsPerThread = 2;
constexpr int kGenesPerWarp = kWarpSize * kGroupsPerThread * kGenesPerThread;

static_assert(PopulationSpec::kSlotAlignment % kGenesPerWarp == 0,
              "a warp's genes must lie wholly in the slot or past it");
static_assert(Encoder0::kEnd % kGenesPerThread == 0 && Encoder1::kEnd % kGenesPerThread == 0 &&
                  Trunk0::kEnd % kGenesPerThread == 0 && Trunk1::kEnd % kGenesPerThread == 0 &&
                  Trunk2::kEnd % kGenesPerThread == 0,
              "a group of genes must lie in one layer, since they share one sigma");

// sqrt(-2 log(uniform)), with no care for subnormal values, which can't arise.
__device__ float radius_from(float uniform) {
  constexpr float kLogOfTwo = 0.69314718f;
  float value;
  asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(value) : "f"(uniform));
  // The logarithm's error is absolute, and may cross zero for values just below one.
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(value) : "f"(fabsf(2 * kLogOfTwo * value)));
  return value;
}

__device__ Genes draw_normals(const NoiseStream& noise, int group) {
  const RandomBits bits = noise.group(group);
  Genes normals;
#pragma unroll
  for (int pair = 0; pair < kGenesPerThread / 2; ++pair) {
    const float radius = radius_from(radius_uniform(bits[pair]));
    const float angle = kTwoPi * angle_in_turns(bits[pair]);
    normals[2 * pair] = radius * __cosf(angle);
    normals[2 * pair + 1] = radius * __sinf(angle);
  }
  return normals;
}

// These two are rare and long, so they are not inlined.
__device__ __noinline__ Genes take_from_donors(const SentPlan& plan, const NoiseStream noise,
                                               Slots genomes, const int32_t* parents, int group) {
  const Heredity heredity(noise);
  Genes genes;
#pragma unroll
  for (int i = 0; i < kGenesPerThread; ++i) {
    const int gene = group * kGenesPerThread + i;
    const int donor = parents[heredity.donor(gene, plan.crossover, plan.parents_per_child)];
    genes[i] = to_float(genomes.genes[donor * genomes.size + gene]);
  }
  return genes;
}

__device__ __noinline__ Genes thin_out(const SentPlan& plan, const NoiseStream noise, Genes normals,
                                       int group) {
  const Heredity heredity(noise);
#pragma unroll
  for (int i = 0; i < kGenesPerThread; ++i) {
    const int gene = group * kGenesPerThread + i;
    if (!heredity.mutates(gene, plan.tail_share, plan.weight_share)) normals[i] = 0;
  }
  return normals;
}

__global__ void __launch_bounds__(kBreedThreads)
    breed_kernel(const __grid_constant__ SentPlan plan, const Slots genomes) {
  take_turn(false);
  const int warp = (blockIdx.y * kBreedThreads + threadIdx.x) / kWarpSize;
  const int first_group = warp * kGroupsPerThread * kWarpSize + lane();
  if (first_group >= genomes.groups()) return;
  const auto group = [&](int part) { return first_group + part * kWarpSize; };
  const auto segment = [&](int part) { return segment_of(group(part) * kGenesPerThread); };
  const int first_child = plan.litters[blockIdx.x], end_child = plan.litters[blockIdx.x + 1];
  const size_t row = size_t(first_child) * plan.parents_per_child;
  const NoiseStream noise{plan.seed, plan.generation, plan.noise_streams[first_child]};

  Genes inherited[kGroupsPerThread] = {}, normals[kGroupsPerThread];
  if (plan.crossover == Crossover::kBlend) {
#pragma unroll 4
    for (int parent = 0; parent < plan.parents_per_child; ++parent) {
      const int slot = plan.parents[row + parent];
      const float weight = plan.weights[row + parent];
#pragma unroll
      for (int part = 0; part < kGroupsPerThread; ++part) {
        const Genes genes = genomes.load(slot, first_group, part * kWarpSize);
#pragma unroll
        for (int i = 0; i < kGenesPerThread; ++i) inherited[part][i] += weight * genes[i];
      }
    }
  } else {
#pragma unroll
    for (int part = 0; part < kGroupsPerThread; ++part) {
      inherited[part] = take_from_donors(plan, noise, genomes, plan.parents + row, group(part));
    }
  }
#pragma unroll
  for (int part = 0; part < kGroupsPerThread; ++part) {
    normals[part] = draw_normals(noise, group(part));
#pragma unroll
    for (float& gene : inherited[part].values) gene *= 1 - plan.decay[segment(part)];
  }
#pragma unroll
  for (int part = 0; part < kGroupsPerThread; ++part) {
    if (plan.is_sparse_at(group(part) * kGenesPerThread)) {
      normals[part] = thin_out(plan, noise, normals[part], group(part));
    }
  }

#pragma unroll 1
  for (int child = first_child; child < end_child; ++child) {
    const float scale = plan.noise_scales[child];
    const int slot = plan.children[child];
#pragma unroll
    for (int part = 0; part < kGroupsPerThread; ++part) {
      const float sigma = scale * plan.sigma[segment(part)];
      Genes genes;
#pragma unroll
      for (int i = 0; i < kGenesPerThread; ++i) {
        genes[i] = fmaf(sigma, normals[part][i], inherited[part][i]);
      }
      genomes.store<Overflow::kSaturates>(genes, slot, first_group, part * kWarpSize);
    }
  }
}

}  // namespace

SentPlan send(const BreedingPlan& plan, ExpressParcel& parcel, const Stream& stream) {
  const std::vector<int32_t> litters = plan.litters();
  SentPlan sent{plan, int(litters.size()) - 1};
  std::tie(sent.litters, sent.children, sent.parents, sent.weights, sent.noise_streams,
           sent.noise_scales) = parcel.send(stream, std::span(litters), plan.children, plan.parents,
                                            plan.weights, plan.noise_streams, plan.noise_scales);
  return sent;
}

void breed(const SentPlan& plan, Slots genomes, const Stream& stream) {
  const dim3 blocks(plan.litter_count,
                    ceil_div(genomes.groups(), kBreedThreads * kGroupsPerThread));
  stream.launch_early(breed_kernel, {blocks, kBreedThreads}, plan, genomes);
}

}  // namespace neurowordle::cuda
