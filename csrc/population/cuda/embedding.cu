// Builds the output embedding from the actions' letters and a tail.
//
// Shapes: [actions, 38] of tail becomes [actions / 64] tiles of 64 x 64, for each table.
// Threads: a block writes one tile, and blockIdx.y is the table. A warp writes one action at a
// time. Shared memory: none.
#include "population/cuda/embedding.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kEmbedThreads = 256;

__device__ __half2 pair_of(const OutputEmbedding& embedding, int action, int dimension) {
  if (action >= embedding.action_count) return __float2half2_rn(0);
  if (dimension >= kAlphabetSize) {
    const Half* tail = embedding.tail + action * kTailSize;
    return reinterpret_cast<const __half2&>(tail[dimension - kAlphabetSize]);
  }
  const Word word = embedding.actions[action];
  return __floats2half2_rn(letter_value(word, Letter(dimension)),
                           letter_value(word, Letter(dimension + 1)));
}

__global__ void embed_kernel(OutputEmbedding embedding, const int32_t* slots, size_t slot_size,
                             SharedTile* tables) {
  if (slots) embedding.tail += slots[blockIdx.y] * slot_size;
  SharedTile& tile = tables[size_t(blockIdx.y) * gridDim.x + blockIdx.x];
#pragma unroll
  for (int first = 0; first < kTile; first += kEmbedThreads / kWarpSize) {
    const int action = blockIdx.x * kTile + first + threadIdx.x / kWarpSize;
    __half2* chunk = reinterpret_cast<__half2*>(tile.chunk(row_of_action(action), quad()));
    chunk[lane_in_quad()] = pair_of(embedding, action, 2 * lane());
  }
}

}  // namespace

void embed(const OutputEmbedding& first, const int32_t* slots, size_t slot_size, int count,
           SharedTile* tables, const Queue& queue) {
  queue.launch(embed_kernel, {dim3(embedding_tiles(first.action_count), count), kEmbedThreads},
               first, slots, slot_size, tables);
}

}  // namespace neurowordle::cuda
