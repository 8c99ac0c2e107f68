// Policy vectors times the output embedding, on tensor cores. Scores never leave the registers:
// they are folded into each row's best action, and into the ranks of its answers.
//
// Shapes: [rows, 64] times [64, actions]. A row is a node, or with shaping a query.
// Threads: a block takes 256 rows at a time, 32 to a warp. Each thread works out the mask of one
//   row. With a shared tail, one block serves rows of many genomes. Blocks take equal shares of the
//   (rows, actions) pairs, and combine results by atomics.
// Shared memory: 36 KB, or 100 KB on Hopper. The embedding streams through it 128 actions at a
//   time, and the masks take 4 KB. On Hopper it also holds the rows.
#include "population/cuda/score.cuh"

#include "population/cuda/products.cuh"
#include "population/cuda/reducers.cuh"
#include "population/cuda/row_masks.cuh"
#include "population/cuda/tile_ring.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kThreads = 256;  // and rows
constexpr int kBlocksPerMultiprocessor = 2;
constexpr int kWavesWithOwnTails = 3;  // genomes differ in work, so blocks must be many to even out

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
constexpr int kStages = 4;
#else
constexpr int kStages = 2;
#endif

struct Shared {
  RingStages<kStages> ring;
  HeldRows<kThreads>::Shared policies;
  RowMasks<kThreads>::Shared masks;
};

static_assert(fits_twice(sizeof(Shared)));
__device__ int shared_bytes = sizeof(Shared);

// Goes round and round the embedding.
struct EmbeddingSource {
  const SharedTile* embedding;
  int block_count, block, left;

  __device__ bool has_more() const { return left > 0; }

  template <typename Stage>
  __device__ void fetch(const Stage& delivery) const {
    delivery.copy(embedding + block * kTilesPerBlock);
  }

  __device__ void advance() {
    --left;
    block = block + 1 == block_count ? 0 : block + 1;
  }
};

using Actions = TileRing<kThreads, kStages, EmbeddingSource>;

// The score of one action for each quad's row in one half of a fragment. The tensor cores work it
// out, so that it equals to the last bit what the sweep will find.
__device__ __forceinline__ float score_of(const Fragment& policies, int half,
                                          const SharedTile* embedding, int action) {
  const SharedTile& tile = embedding[unsigned(action) / kTile];
  const auto pair = [&](int group) {
    return __ldg(&tile.chunk(row_of_action(action), group)->x + lane_in_quad());
  };
  float sums[4] = {};
#pragma unroll
  for (int step = 0; step < kSteps; ++step) {
    multiply_add(sums, policies.pairs[step], pair(2 * step), pair(2 * step + 1));
  }
  // Quad q wants row q and column q.
  return __shfl_sync(kWholeWarp, quad() % 2 ? sums[2 * half + 1] : sums[2 * half], quad() / 2, 4);
}

// What a lane keeps of one row. `Width` is the number of answers to rank.
template <int Width>
struct Row {
  BestAction best;
  // A board with a single game is nearly solved, and its answer ranks near the top.
  std::conditional_t<Width == 1, LowRankCounter, RankCounter> ranks[Width > 0 ? Width : 1];

  __device__ __forceinline__ void start(const Pass& pass, const Query& query,
                                        const Fragment& policies, int half,
                                        const SharedTile* embedding) {
#pragma unroll
    for (int i = 0; i < Width; ++i) {
      const int answer = query.answers[i];
      const bool is_action = answer >= 0 && answer < pass.filter.action_count;
      const float score = score_of(policies, half, embedding, is_action ? answer : 0);
      ranks[i].aim_at(is_action ? score : answer == Query::kNoAnswer ? INFINITY : -INFINITY);
    }
  }
};

// Folds a fragment's scores for one tile into the lane's two rows of it.
template <int Width>
__device__ __forceinline__ void see(Row<Width>* rows, Sums& sums) {
  LaneScores scores[2];
#pragma unroll
  for (int i = 0; i < 2 * kLaneActions; ++i)
    scores[i % 2][i / 2] = sums.at(i % 2, i / 4, i / 2 % 2);
#pragma unroll
  for (int i = 0; i < 2 * Width; ++i) rows[i % 2].ranks[i / 2].see(scores[i % 2]);
  rows[0].best.see(scores[0]);
  rows[1].best.see(scores[1]);
}

// Scores up to kThreads rows against a run of blocks of actions.
template <int Width>
__device__ __forceinline__ void sweep(const Pass& pass, const SharedTile* embedding, Span rows,
                                      Span blocks, Actions& actions, Shared& shared) {
  // Rows past the end repeat the last, and are not reported.
  const auto place = [&](int row) { return rows.first + min(row, rows.count - 1); };
  const auto node = [&](int row) { return Width > 0 ? pass.queries[place(row)].node : place(row); };

  Fragment fragments[kLaneRows / 2];
#pragma unroll
  for (int i = 0; i < kLaneRows / 2; ++i) {
    fragments[i] = Fragment::of(lane_part(pass.policies[node(row_of(2 * i))]),
                                lane_part(pass.policies[node(row_of(2 * i + 1))]));
  }
  const Position& position = pass.nodes[node(threadIdx.x)].position;
  RowMasks<kThreads> masks(position, blocks.first, shared.masks);
  const Clues clues(position.board, pass.mask);
  Row<Width> kept[kLaneRows];
  if constexpr (Width > 0) {
#pragma unroll
    for (int i = 0; i < kLaneRows; ++i) {
      kept[i].start(pass, pass.queries[place(row_of(i))], fragments[i / 2], i % 2, embedding);
    }
  }
  const HeldRows<kThreads> policies(fragments, shared.policies);

#pragma unroll 1
  for (int block = blocks.first; block < blocks.first + blocks.count; ++block) {
    masks.move_to(block, pass.filter, clues, pass.mask);
    if constexpr (Width > 1) {
      if (unsigned(block) % (RankCounter::kMostTilesUnfolded / kTilesPerBlock) == 0) {
#pragma unroll
        for (int i = 0; i < kLaneRows * Width; ++i) kept[i % kLaneRows].ranks[i / kLaneRows].fold();
      }
    }
    policies.template dot_products<Width == 0 ? 2 : 1>(
        actions, [&](int tile, int fragment, Sums& scores) {
          const int first_of_tile = block * kActionBlock + tile * kTile;
          if (__builtin_expect(masks.touch(tile, fragment), false)) {
            if (tile > 0 && first_of_tile >= pass.filter.action_count) return;
            masks.apply(tile, fragment, scores);
          }
          see(kept + 2 * fragment, scores);
        });
  }

#pragma unroll
  for (int i = 0; i < kLaneRows; ++i) {
    const bool is_real = row_of(i) < rows.count;
    const int end = min((blocks.first + blocks.count) * kActionBlock, pass.filter.action_count);
    kept[i].best.report(pass.choices[node(row_of(i))], is_real, round_up(end, kTile) - kTile);
#pragma unroll
    for (int answer = 0; answer < Width; ++answer) {
      Query& query = pass.queries[place(row_of(i))];
      add_to_rank(query.ranks[answer], kept[i].ranks[answer].count(), is_real);
    }
  }
}

// The items of this thread block. An item is one group of kThreads rows against one block of
// actions.
__device__ Span share_of_items(int groups, int blocks, bool is_in_crowd) {
  const int index = blockIdx.x, count = gridDim.x;
  // A sweep is slow to start. In a crowd, other passes can use the room of thread blocks that have
  // no work, so it is better to leave some idle than to give one a part of two groups.
  if (is_in_crowd && groups > 0 && groups <= count) {
    const int parts = min(count / groups, blocks), group = index / parts, part = index % parts;
    const int first = part * blocks / parts, end = (part + 1) * blocks / parts;
    return {group * blocks + first, group < groups ? end - first : 0};
  }
  const int items = groups * blocks, share = ceil_div(items, count);
  return {index * share, min(share, items - index * share)};
}

// blockIdx.y is the genome if each has its own tail.
template <int Width>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    score_kernel(const __grid_constant__ Pass pass, const int list) {
  extern __shared__ Shared shared[];
  take_turn(pass.is_alone);
  const Span listed = pass.embedding_stride == 0 ? pass.whole(list) : pass.span(list, blockIdx.y);
  const Span rows{uniform(listed.first), uniform(listed.count)};
  const SharedTile* embedding = pass.embeddings + blockIdx.y * pass.embedding_stride;

  const int blocks = pass.filter.block_count();
  const Span share = share_of_items(ceil_div(rows.count, kThreads), blocks, pass.is_in_crowd);
  const int first = share.first;
  int left = uniform(share.count);
  int first_row = uniform(first / blocks) * kThreads, first_block = uniform(first % blocks);
  Actions actions(shared->ring, {embedding, blocks, first_block, left});
  for (; left > 0; first_row += kThreads, first_block = 0) {
    const Span run{first_block, min(blocks - first_block, left)};
    const Span part{rows.first + first_row, min(kThreads, rows.count - first_row)};
    if (uniform(product_leader() < part.count)) {
      sweep<Width>(pass, embedding, part, run, actions, *shared);
    } else {
      skip_pairs(actions, run.count);
    }
    left -= run.count;
  }
}

}  // namespace

Scorer::Scorer(int multiprocessors)
    : resident_blocks_(kBlocksPerMultiprocessor * multiprocessors),
      shared_bytes_(read_constant(shared_bytes)) {}

void Scorer::run(const Pass& pass, int depth, const Queue& queue) const {
  constexpr void (*kKernels[])(Pass, int) = {score_kernel<0>, score_kernel<1>, score_kernel<2>,
                                             score_kernel<3>};
  static_assert(std::size(kKernels) == 1 + kMostAnswersInQuery);
  const int width = pass.query_widths[depth];
  const dim3 blocks = pass.embedding_stride == 0
                          ? dim3(pass.share_of(resident_blocks_))
                          : dim3(ceil_div(kWavesWithOwnTails * resident_blocks_, pass.genome_count),
                                 pass.genome_count);
  queue.launch_early(kKernels[width], {blocks, kThreads, shared_bytes_}, pass,
                     width > 0 ? query_list(depth) : depth);
}

}  // namespace neurowordle::cuda
