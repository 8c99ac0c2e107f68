// Grades genomes. Then it either ranks them and looks up the parents that a plan names by rank, or
// weighs mirrored pairs for a gradient.
//
// Shapes: [genomes] results become [genomes] slots in order, or [genomes] weights.
// Threads: a warp finds one genome's rank, by counting the better ones on its island. One warp
//   weighs all the pairs. The other two kernels have a thread for each genome or parent.
// Shared memory: none.
#include "population/cuda/grader.cuh"

#include "population/cuda/fragment.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kGraderThreads = 128;

Grid grid_of(int threads) { return {dim3(ceil_div(threads, kGraderThreads)), kGraderThreads}; }
__device__ int thread_in_grid() { return blockIdx.x * kGraderThreads + threadIdx.x; }

__global__ void grade_kernel(const Grading grading, const GenomeResult* results, int count,
                             double* fitness) {
  take_turn(true);
  const int genome = thread_in_grid();
  if (genome < count) fitness[genome] = grading.fitness(results[genome]);
}

// Of equals, the earlier comes first.
__global__ void rank_kernel(const double* fitness, const int32_t* slots, int count, int island_size,
                            int32_t* ranking, int32_t* ranking_on_host) {
  take_turn(true);
  const int genome = thread_in_grid() / kWarpSize;
  if (genome >= count) return;
  const int first = genome - genome % island_size;
  int ahead = 0;
#pragma unroll 8
  for (int rival = first + lane(); rival < first + island_size; rival += kWarpSize) {
    ahead += rival < genome ? fitness[rival] <= fitness[genome] : fitness[rival] < fitness[genome];
  }
  const int rank = first + sum_in_warp(ahead);
  if (lane() == 0) ranking[rank] = ranking_on_host[rank] = slots[genome];
}

__global__ void look_up_kernel(const int32_t* ranking, const int32_t* ranks, int count,
                               int32_t* slots) {
  take_turn(true);
  const int parent = thread_in_grid();
  if (parent < count) slots[parent] = ranking[ranks[parent]];
}

__global__ void weigh_kernel(const double* fitness, int count, float* weights,
                             float* weights_on_host) {
  take_turn(true);
  const auto slope = [&](int genome) { return fitness[genome] - fitness[genome ^ 1]; };
  double squares = 0;
#pragma unroll 8
  for (int genome = lane(); genome < count; genome += kWarpSize) {
    squares += slope(genome) * slope(genome);
  }
  const double mean_square = sum_in_warp(squares) / count;
#pragma unroll 8
  for (int genome = lane(); genome < count; genome += kWarpSize) {
    weights[genome] = weights_on_host[genome] = weight_in_gradient(slope(genome), mean_square);
  }
}

}  // namespace

const int32_t* Grader::rank(const Grading& grading, const GenomeResult* results,
                            std::span<const int32_t> slots, const int32_t* ranks, int count,
                            const Stream& stream) {
  const int genomes = int(slots.size());
  const auto [sent_slots] = parcel_.send(stream, slots);
  const double* fitness = grade(grading, results, genomes, stream);
  stream.launch_early(rank_kernel, grid_of(genomes * kWarpSize), fitness, sent_slots, genomes,
                      genomes / grading.islands, ranking_.reserve(genomes),
                      ranking_on_host_.reserve(genomes));
  stream.launch_early(look_up_kernel, grid_of(count), ranking_.data(), ranks, count,
                      chosen_.reserve(count));
  is_done_.record(stream);
  return chosen_.data();
}

Grader::Gradient Grader::weigh(const Grading& grading, const GenomeResult* results,
                               std::span<const int32_t> slots, const Stream& stream) {
  const int genomes = int(slots.size());
  const auto [sent_slots] = parcel_.send(stream, slots);
  const double* fitness = grade(grading, results, genomes, stream);
  stream.launch_early(weigh_kernel, {dim3(1), kWarpSize}, fitness, genomes,
                      weights_.reserve(genomes), weights_on_host_.reserve(genomes));
  is_done_.record(stream);
  return {sent_slots, weights_.data()};
}

void Grader::read_ranking(std::span<int32_t> slots) const {
  is_done_.wait();
  std::copy_n(ranking_on_host_.data(), slots.size(), slots.data());
}

void Grader::read_weights(std::span<float> weights) const {
  is_done_.wait();
  std::copy_n(weights_on_host_.data(), weights.size(), weights.data());
}

const double* Grader::grade(const Grading& grading, const GenomeResult* results, int count,
                            const Stream& stream) {
  stream.launch_early(grade_kernel, grid_of(count), grading, results, count,
                      fitness_.reserve(count));
  return fitness_.data();
}

}  // namespace neurowordle::cuda
