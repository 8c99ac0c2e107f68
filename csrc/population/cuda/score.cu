// Policy vectors times the output embedding, on tensor cores. Scores never leave the registers:
// a Reducer folds them into each row's best action, or into the rank of its answer.
//
// Shapes: [rows, 64] times [64, actions]. A row is a node, or a guess that missed.
// Threads: a block takes 256 rows, 32 to a warp, and holds their policy vectors in registers. Each
//   thread works out the mask of one row. With a shared tail, one block serves rows of many
//   genomes. Blocks take equal shares of the (rows, actions) pairs, and combine results by atomics.
// Shared memory: 36 KB. The embedding streams through it 128 actions at a time, two deep.
#include "population/cuda/embedding.cuh"
#include "population/cuda/pass.cuh"
#include "population/cuda/products.cuh"
#include "population/cuda/row_masks.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kThreads = 256;  // and rows
constexpr int kBlocksPerMultiprocessor = 2;
constexpr int kWavesWithOwnTails = 3;  // genomes differ in work, so blocks must be many to even out

using Policies = Fragment[kLaneRows / 2];

struct Shared {
  alignas(kTileAlignment) TilePair stages[2];
  RowMasks<kThreads>::Shared masks;
};

__device__ float max_in_quad(float value) {
  value = fmaxf(value, __shfl_xor_sync(kWholeWarp, value, 1));
  return fmaxf(value, __shfl_xor_sync(kWholeWarp, value, 2));
}

// Calls see(lane_row, action, score, next score) for the lane's pairs of actions in a block, in
// order. Actions count from the lane's first. adjust(tile, fragment, scores) comes before.
template <typename Adjust, typename See>
__device__ __forceinline__ void score_block(const Policies& policies, const TilePair& actions,
                                            const Adjust& adjust, const See& see) {
  dot_products(policies, actions, [&](int tile, int fragment, Sums& scores) {
    adjust(tile, fragment, scores);
#pragma unroll
    for (int group = 0; group < kGroups; ++group) {
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        see(2 * fragment + half, tile * kTile + 2 * group, scores.at(half, group, 0),
            scores.at(half, group, 1));
      }
    }
  });
}

class BestAction {
 public:
  __device__ static int node(const Pass&, int row) { return row; }

  __device__ BestAction(const Pass&, Span, const Policies&, const SharedTile*, Shared&) {}

  // if (higher > best) { best = higher; first = score; action = ...; }
  // Actions arrive in order, so the first of equals stays. As C++ this becomes selects, which crowd
  // the pipe that compares; predicated arithmetic runs on the one that is idle here.
  __device__ void see(int lane_row, int action, float score, float next_score) {
    asm("{ .reg .pred higher;\n"
        "  setp.gt.f32 higher, %3, %0;\n"
        "  @higher add.f32 %0, %3, 0.0;\n"
        "  @higher add.f32 %1, %4, 0.0;\n"
        "  @higher fma.rn.f32 %2, %3, 0.0, %5; }"
        : "+f"(best_[lane_row]), "+f"(first_of_pair_[lane_row]), "+f"(pair_[lane_row])
        : "f"(fmaxf(score, next_score)), "f"(score), "f"(float(action - kActionBlock)));
  }

  __device__ void start_block() {
    for (float& pair : pair_) pair -= kActionBlock;
  }

  __device__ void report(const Pass& pass, int lane_row, int row, bool is_real, int end) const {
    const float best = best_[lane_row];
    if (best == max_in_quad(best) && is_real && best > -INFINITY) {
      // An infinite score has left NaN here, which becomes the first pair.
      const int pair = int(pair_[lane_row] + float(end + lane_in_quad() * kLaneActions));
      pass.choices[row].offer(best, pair + (first_of_pair_[lane_row] != best));
    }
  }

 private:
  float best_[kLaneRows] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
  float first_of_pair_[kLaneRows] = {};  // its score, which tells which of the two was best
  float pair_[kLaneRows] = {};           // counted from the lane's first action in the next block
};

class AnswerRank {
 public:
  __device__ static int node(const Pass& pass, int row) { return pass.misses[row].node; }

  // The rows' answers are scored as four tiles of actions, so that an equal action scores the same.
  __device__ AnswerRank(const Pass& pass, Span rows, const Policies& policies,
                        const SharedTile* embedding, Shared& shared) {
    const auto answer = [&](int row) {
      const int action = pass.misses[rows.first + min(row, rows.count - 1)].answer_action;
      return action < pass.filter.action_count ? action : kOutsideAction;
    };
#pragma unroll
    for (int first = 0; first < kThreads; first += kThreads / kGroups) {
      const int row = first + threadIdx.x / kGroups, group = threadIdx.x % kGroups;
      const int action = max(answer(row), 0);
      SharedTile& tile = shared.stages[first / kActionBlock][first / kTile % 2];
      start_chunk_copy(shared_address(tile.chunk(row_of_action(row), group)),
                       embedding[action / kTile].chunk(row_of_action(action), group));
    }
    close_copy_group();
    await_copies<0>();

    const int pair = product_leader() / kActionBlock;
    const int first = pair * kActionBlock + lane_in_quad() * kLaneActions;
    float own[kLaneRows] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    score_block(
        policies, shared.stages[pair], [](int, int, Sums&) {},
        [&](int lane_row, int action, float score, float next_score) {
          if ((row_of(lane_row) - first) / 2u == action / 2)
            own[lane_row] = quad() % 2 == 0 ? score : next_score;
        });
#pragma unroll
    for (int lane_row = 0; lane_row < kLaneRows; ++lane_row) {
      const float score = max_in_quad(own[lane_row]);
      threshold_[lane_row] = answer(row_of(lane_row)) >= 0 ? score * kSteep : -INFINITY;
    }
    __syncthreads();  // before the embedding overwrites the stages
  }

  // A steep ramp gives 0 or 1 with no comparison, and one integer addition takes the bits of two.
  __device__ void see(int lane_row, int, float score, float next_score) {
    const auto is_above = [&](float value) {
      return __float_as_uint(__saturatef(fmaf(value, kSteep, -threshold_[lane_row])));
    };
    counts_[lane_row] += is_above(score) + is_above(next_score);
  }

  __device__ void start_block() {
    for (uint32_t& count : counts_) count = folded(count);
  }

  __device__ void report(const Pass& pass, int lane_row, int row, bool is_real, int) const {
    int count = folded(counts_[lane_row]);
    count += __shfl_xor_sync(kWholeWarp, count, 1);
    count += __shfl_xor_sync(kWholeWarp, count, 2);
    if (is_real && lane_in_quad() == 0) atomicAdd(&pass.misses[row].rank, count);
  }

 private:
  // Sums of fp16 products differ by 2^-48 or more, and stay below 2^40.
  static constexpr float kSteep = 0x1p64f;

  // see() adds up the bit patterns of 0.0f and 1.0f as integers. 1.0f is 127 << 23, so after n ones
  // the top nine bits hold 127 * n % 512. Multiplying by 383 gives n back, since 127 * 383 % 512 is
  // 1. The low 23 bits hold the count of the earlier blocks. Together the two functions do this:
  //
  //   for (const float score : block) count += score > threshold;
  __device__ static uint32_t folded(uint32_t count) {
    return count % (1 << 23) + (count >> 23) * 383 % 512;
  }

  float threshold_[kLaneRows];
  uint32_t counts_[kLaneRows] = {};
};

// Scores up to kThreads rows against a run of blocks of actions.
template <typename Reducer>
__device__ __forceinline__ void sweep(const Pass& pass, const SharedTile* embedding, Span rows,
                                      Span blocks) {
  __shared__ Shared shared;

  // Rows past the end repeat the last, and are not reported.
  const auto node = [&](int row) {
    return Reducer::node(pass, rows.first + min(row, rows.count - 1));
  };
  Policies policies;
#pragma unroll
  for (int lane_row = 0; lane_row < kLaneRows; ++lane_row) {
    policies[lane_row / 2].load_row(lane_row % 2, pass.policies[node(row_of(lane_row))]);
  }
  const Position& position = pass.nodes[node(threadIdx.x)].position;
  RowMasks<kThreads> masks(position, blocks.first, shared.masks);
  const Clues clues(position.board, pass.mask);
  for (Fragment& policy : policies) policy.settle();
  Reducer reducer(pass, rows, policies, embedding, shared);

  const auto fetch = [&](int block) {
    start_copy<kThreads>(shared.stages[block % 2u], embedding + block * kTilesPerBlock);
    close_copy_group();
  };
  const bool has_rows = uniform(product_leader() < rows.count);
  const int end = uniform(blocks.first + blocks.count);
  fetch(blocks.first);
  for (int block = blocks.first; block < end; ++block) {
    await_copies<0>();
    if (block + 1 < end) fetch(block + 1);
    if (!has_rows) continue;
    masks.move_to(block, pass.filter, clues, pass.mask);
    reducer.start_block();
    score_block(
        policies, shared.stages[block % 2u], [&](auto&&... scores) { masks.apply(scores...); },
        [&](auto... pair) { reducer.see(pair...); });
  }

#pragma unroll
  for (int lane_row = 0; lane_row < kLaneRows; ++lane_row) {
    reducer.report(pass, lane_row, rows.first + row_of(lane_row), row_of(lane_row) < rows.count,
                   end * kActionBlock);
  }
  __syncthreads();  // before the next sweep overwrites the stages
}

// blockIdx.y is the genome if each has its own tail.
template <typename Reducer>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    score_kernel(const Pass pass, const int list) {
  take_turn();
  const Span rows = pass.embedding_stride == 0 ? pass.whole(list) : pass.span(list, blockIdx.y);
  const SharedTile* embedding = pass.embeddings + blockIdx.y * pass.embedding_stride;

  // An item is kThreads rows against one block of actions.
  const int blocks = pass.filter.block_count();
  const int items = ceil_div(rows.count, kThreads) * blocks;
  const int share = ceil_div(items, gridDim.x);
  const int end = min(items, int(blockIdx.x + 1) * share);
  for (int item = blockIdx.x * share; item < end;) {
    const int first_row = item / blocks * kThreads;
    const Span run{item % blocks, min(blocks - item % blocks, end - item)};
    sweep<Reducer>(pass, embedding, {rows.first + first_row, min(kThreads, rows.count - first_row)},
                   run);
    item += run.count;
  }
}

template <typename Reducer>
void score(const Pass& pass, int list, int multiprocessors, const Stream& stream) {
  const int resident = kBlocksPerMultiprocessor * multiprocessors;
  const dim3 blocks =
      pass.embedding_stride == 0
          ? dim3(resident)
          : dim3(ceil_div(kWavesWithOwnTails * resident, pass.genome_count), pass.genome_count);
  stream.launch_early(score_kernel<Reducer>, {blocks, kThreads}, pass, list);
}

}  // namespace

void choose(const Pass& pass, int depth, int multiprocessors, const Stream& stream) {
  score<BestAction>(pass, depth, multiprocessors, stream);
}

void rank(const Pass& pass, MissList misses, int multiprocessors, const Stream& stream) {
  score<AnswerRank>(pass, misses.list, multiprocessors, stream);
}

}  // namespace neurowordle::cuda
