// Mixes parents and adds noise. A litter is the children that share parents and a noise stream.
//
// Shapes: [parents of each, genes] becomes [children of the litter, genes], for each litter.
// Threads: a thread makes eight genes of one litter, with a 16-byte load from each parent, one draw
//   from the noise stream and a store for each child. blockIdx.x is the litter and varies fastest,
//   so that all blocks read the same stretch of the parents at about the same time.
// Shared memory: none.
#include "population/cuda/breed.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kThreads = 256;

static_assert(Encoder0::kEnd % kGenesPerThread == 0 && Encoder1::kEnd % kGenesPerThread == 0 &&
                  Trunk0::kEnd % kGenesPerThread == 0 && Trunk1::kEnd % kGenesPerThread == 0 &&
                  Trunk2::kEnd % kGenesPerThread == 0,
              "a thread's genes must lie in one layer, since they share one sigma");

// A BreedingPlan's arrays, on the device.
struct Arrays {
  const int32_t *litters, *children, *parents;
  const float* weights;
  const uint32_t* noise_streams;
  const float* noise_scales;
};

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

__device__ Genes take_from_donors(const BreedingSettings& plan, const Heredity heredity,
                                  Slots genomes, const int32_t* parents, int group) {
  Genes genes;
#pragma unroll
  for (int i = 0; i < kGenesPerThread; ++i) {
    const int gene = group * kGenesPerThread + i;
    const int donor = parents[heredity.donor(gene, plan.crossover, plan.parents_per_child)];
    genes[i] = to_float(genomes.genes[donor * genomes.size + gene]);
  }
  return genes;
}

__global__ void __launch_bounds__(kThreads)
    breed_kernel(const __grid_constant__ BreedingSettings plan, const Arrays arrays,
                 const Slots genomes) {
  const int group = blockIdx.y * kThreads + threadIdx.x, first_gene = group * kGenesPerThread;
  if (group >= genomes.groups()) return;
  const int first_child = arrays.litters[blockIdx.x], end_child = arrays.litters[blockIdx.x + 1];
  const size_t row = size_t(first_child) * plan.parents_per_child;
  const NoiseStream noise{plan.seed, plan.generation, arrays.noise_streams[first_child]};

  Genes inherited =
      plan.crossover == Crossover::kBlend
          ? genomes.weighted_sum(arrays.parents + row, arrays.weights + row, plan.parents_per_child,
                                 group)
          : take_from_donors(plan, Heredity(noise), genomes, arrays.parents + row, group);
  Genes normals = draw_normals(noise, group);
  if (plan.is_sparse_at(first_gene)) {
    const Heredity heredity(noise);
#pragma unroll
    for (int i = 0; i < kGenesPerThread; ++i) {
      if (!heredity.mutates(first_gene + i, plan.tail_share, plan.weight_share)) normals[i] = 0;
    }
  }

  const int segment = segment_of(first_gene);
#pragma unroll
  for (float& gene : inherited.values) gene *= 1 - plan.decay[segment];
#pragma unroll 1
  for (int child = first_child; child < end_child; ++child) {
    const float sigma = arrays.noise_scales[child] * plan.sigma[segment];
    Genes genes;
#pragma unroll
    for (int i = 0; i < kGenesPerThread; ++i) genes[i] = fmaf(sigma, normals[i], inherited[i]);
    genomes.store<Overflow::kSaturates>(genes, arrays.children[child], group);
  }
}

}  // namespace

void breed(const BreedingPlan& plan, Slots genomes, Parcel& parcel, const Stream& stream) {
  const std::vector<int32_t> litters = plan.litters();
  const auto arrays = std::make_from_tuple<Arrays>(
      parcel.send(stream, std::span(litters), plan.children, plan.parents, plan.weights,
                  plan.noise_streams, plan.noise_scales));
  const dim3 blocks(unsigned(litters.size() - 1), ceil_div(genomes.groups(), kThreads));
  stream.launch(breed_kernel, {blocks, kThreads}, BreedingSettings(plan), arrays, genomes);
}

}  // namespace neurowordle::cuda
