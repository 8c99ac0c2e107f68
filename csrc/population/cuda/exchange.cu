// Copies genomes in from another library's array, adds genomes up, and takes AdamW's steps.
//
// Shapes: copy_kernel takes [genomes, genes] to slots, and combine_kernel takes slots to [genes].
// Threads: a block copies one genome, or adds up 256 genes of all the genomes. In a step, a thread
//   takes one gene.
// Shared memory: 16 KB in combine_kernel, for the partial sums of its 16 warps.
#include "population/cuda/exchange.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kCopyThreads = 1024;

// A block takes one genome.
__global__ void copy_kernel(const DeviceArray array, const int genome_size, const int32_t* slots,
                            const Slots genomes, int32_t* faulty) {
  Half* genes = genomes.genes + slots[blockIdx.x] * genomes.size;
  const size_t first = size_t(blockIdx.x) * genome_size;
  bool finite = true;
#pragma unroll 4
  for (int gene = threadIdx.x; gene < genome_size; gene += kCopyThreads) {
    const Half value = array.is_fp32
                           ? to_half(static_cast<const float*>(array.values)[first + gene])
                           : static_cast<const Half*>(array.values)[first + gene];
    genes[gene] = value;
    finite &= is_finite(value);
  }
  if (!finite) faulty[blockIdx.x] = 1;
}

// A block takes 256 genes. Its warps share out the genomes, and their sums are added in order.
constexpr int kSumWarps = 16, kSumLanes = 32;

__global__ void combine_kernel(const Slots genomes, const int32_t* slots, const float* weights,
                               const int count, Genes* sums) {
  __shared__ Genes parts[kSumWarps][kSumLanes];
  const int warp = threadIdx.x / kSumLanes, lane = threadIdx.x % kSumLanes;
  const int group = min(int(blockIdx.x) * kSumLanes + lane, genomes.groups() - 1);
  const int share = ceil_div(count, kSumWarps), first = min(warp * share, count);
  parts[warp][lane] =
      genomes.weighted_sum(slots + first, weights + first, min(share, count - first), group);
  __syncthreads();
  if (warp >= kGenesPerThread) return;
  float sum = 0;
  for (const auto& part : parts) sum += part[lane][warp];
  sums[group][warp] = sum;
}

__global__ void descend_kernel(const __grid_constant__ AdamWStep step, const float* gradient,
                               const int genes, const Moments* old, Moments* moments,
                               Half* centre) {
  const int gene = blockIdx.x * blockDim.x + threadIdx.x;
  if (gene >= genes) return;
  const Moments moved = moments[gene] = step(old[gene], gradient[gene], gene);
  centre[gene] = to_half(moved.centre);
}

}  // namespace

void copy_in(const DeviceArray& array, int genome_size, const int32_t* slots, int count,
             Slots genomes, int32_t* faulty, const Stream& stream) {
  check(cudaMemsetAsync(faulty, 0, count * sizeof(int32_t), stream));
  stream.launch(copy_kernel, {dim3(count), kCopyThreads}, array, genome_size, slots, genomes,
                faulty);
}

void combine(Slots genomes, const int32_t* slots, const float* weights, int count, float* sums,
             const Stream& stream) {
  stream.launch(combine_kernel,
                {dim3(ceil_div(genomes.groups(), kSumLanes)), kSumWarps * kSumLanes}, genomes,
                slots, weights, count, reinterpret_cast<Genes*>(sums));
}

void descend(const AdamWStep& step, const float* gradient, int genes, const Moments* old,
             Moments* moments, Half* centre, const Stream& stream) {
  constexpr int kThreads = 256;
  stream.launch(descend_kernel, {dim3(ceil_div(genes, kThreads)), kThreads}, step, gradient, genes,
                old, moments, centre);
}

}  // namespace neurowordle::cuda
