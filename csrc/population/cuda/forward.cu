// Boards to policy vectors, on tensor cores.
//
// Shapes: a node's latest turn, 145 -> 128 -> 64, then its turns' encodings, 321 -> 256 -> 128
//   -> 64.
// Threads: a block takes one bundle of nodes after another, 16 nodes to a warp. Activations stay in
//   registers, and the genome's weights stream past them, with no pause between bundles.
// Shared memory: 96 KB on Hopper, of which 64 hold weights and 32 hold half of the widest layer.
//   Elsewhere that half waits in local memory, and the weights take 48 KB, or 32 KB on Turing.
//
// Only a node's latest turn is encoded. The earlier encodings are read from its ancestors, which
// moves far fewer bytes than inheriting the trunk's sums would, except as in trunk_sums.cuh.
#include "population/cuda/forward.cuh"

#include "population/cuda/features.cuh"
#include "population/cuda/products.cuh"
#include "population/cuda/trunk_sums.cuh"
#include "population/cuda/weight_source.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kThreads = Bundle::kMostNodes / kFragmentRows * kWarpSize;
constexpr int kBlocksPerMultiprocessor = 2;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
constexpr int kStages = 4;
#elif __CUDA_ARCH__ >= 800
constexpr int kStages = 3;
#else
constexpr int kStages = 2;
#endif

// The code below spells out how many tiles each layer has.
static_assert(Encoder0::kOutputs == 2 * kTile, "encode() holds the hidden layer in two tiles");
static_assert(Encoder1::kOutputs == kTile, "a turn's encoding is one StoredRow");
static_assert(Trunk0::kInputs == 1 + kTurnSlots * kTile, "each turn slot is one tile of inputs");
static_assert(Trunk0::kOutputs == 4 * kTile, "trunk() computes this layer in two halves of 128");
static_assert(Trunk1::kOutputs == 2 * kTile, "trunk() holds this layer in two tiles");
static_assert(Trunk2::kOutputs == kTile, "a policy vector is one StoredRow");
static_assert(kTurnFeatures % kTile != 0, "the last tile of features needs room for the bias");

using Weights = TileRing<kThreads, kStages, WeightSource>;

// Values of a layer, 128 at a time.
using WideSums = Sums[2];
using Wide = FixedArray<Fragment, 2>;

struct Shared {
  RingStages<kStages> ring;
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  uint4 parked[2 * kSteps][kThreads];
#endif
};

static_assert(fits_twice(sizeof(Shared)));
__device__ int shared_bytes = sizeof(Shared);

__device__ __forceinline__ Sums biased(const Half* biases) {
  Sums sums;
#pragma unroll
  for (int group = 0; group < kGroups; ++group) {
    const float2 bias =
        __half22float2(reinterpret_cast<const __half2&>(biases[8 * group + 2 * lane_in_quad()]));
    sums.at(0, group, 0) = sums.at(1, group, 0) = bias.x;
    sums.at(0, group, 1) = sums.at(1, group, 1) = bias.y;
  }
  return sums;
}

// A NaN survives, to be noticed in the policy vector.
__device__ uint32_t rectified_pair(float low, float high) {
#if __CUDA_ARCH__ >= 800
  uint32_t pair;
  asm("cvt.rn.relu.f16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(low), "f"(high));
  return pair;
#else
  return bit_cast<uint32_t>(__floats2half2_rn(low < 0 ? 0 : low, high < 0 ? 0 : high));
#endif
}

__device__ __forceinline__ Wide relu(WideSums& sums) {
  const auto rectified = [](Sums& part) {
    return Fragment::of([&](int half, int group) {
      return rectified_pair(part.at(half, group, 0), part.at(half, group, 1));
    });
  };
  return {{rectified(sums[0]), rectified(sums[1])}};
}

// A whole layer from 128 inputs to 64 outputs, with no ReLU.
__device__ __forceinline__ Fragment narrow(Weights& weights, const Wide& input,
                                           const Half* biases) {
  Sums sums = biased(biases);
  add_tall_product(sums, input[0], input[1], weights);
  return Fragment::of([&](int half, int group) {
    return bit_cast<uint32_t>(__floats2half2_rn(sums.at(half, group, 0), sums.at(half, group, 1)));
  });
}

__device__ __forceinline__ Fragment encode(Weights& weights, const Half* genes,
                                           const Features& features) {
  constexpr int kLast = kTurnFeatures / kTile, kLastSteps = kTurnFeatures % kTile / 16 + 1;
  WideSums sums = {};
#pragma unroll
  for (int tile = 0; tile < kLast; ++tile) {
    add_wide_product<kSteps>(sums, features.tile(tile), weights);
  }
  add_wide_product<kLastSteps>(sums, features.tile(kLast), weights);
  return narrow(weights, relu(sums), genes + Encoder1::kBias);
}

// `encoding(half, slot)` is a stored row of the trunk's input. `stored_sums(half)` is the row that
// the role calls for: the one to inherit, or the one to leave, which is null past the last node.
template <typename Encoding, typename StoredSums>
__device__ __forceinline__ Fragment trunk(Weights& weights, Shared& shared, const Half* genes,
                                          int slots, const Encoding& encoding, SumsRole role,
                                          const StoredSums& stored_sums) {
  const int first_slot = role == SumsRole::kInherits ? kLeavingDepth : 0;
  // Each slot's input is asked for while the one before is multiplied.
  FixedArray<LaneRow, 2> upcoming;
  const auto ask_for = [&](int slot) {
    upcoming = {{lane_part(encoding(0, slot)), lane_part(encoding(1, slot))}};
  };
  ask_for(first_slot);
  const auto first_layer = [&](int first_output) {
    const Half* biases = genes + Trunk0::kBias + first_output;
    WideSums sums;
    if (role == SumsRole::kInherits) {
#pragma unroll
      for (int half = 0; half < 2; ++half) load_row(sums, half, *stored_sums(half), first_output);
    } else {
      sums[0] = biased(biases);
      sums[1] = biased(biases + kTile);
    }
    __builtin_assume(slots > first_slot);
#pragma unroll 1
    for (int slot = first_slot; slot < slots; ++slot) {
      const Fragment input = Fragment::of(upcoming[0], upcoming[1]);
      ask_for(slot + 1 < slots ? slot + 1 : first_slot);
      add_wide_product<kSteps>(sums, input, weights);
    }
    if (role == SumsRole::kLeaves) {
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        if (TrunkSums* row = stored_sums(half)) store_row(sums, half, *row, first_output);
      }
    }
    return relu(sums);
  };

  // The registers can't hold all of the widest layer.
  const Wide upper_half = first_layer(2 * kTile);
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  const auto parked = [&](int i) -> uint4& { return shared.parked[i][threadIdx.x]; };
#else
  uint4 local[2 * kSteps];
  // The compiler can't see through uniform(), and so leaves the array in local memory.
  const auto parked = [&, zero = uniform(0)](int i) -> uint4& { return local[zero + i]; };
#endif
#pragma unroll
  for (int i = 0; i < 2 * kSteps; ++i) {
    parked(i) = bit_cast<uint4>(upper_half[i / kSteps].pairs[i % kSteps]);
  }
  Wide hidden = first_layer(0);
  hidden[1].settle();

  WideSums sums = {biased(genes + Trunk1::kBias), biased(genes + Trunk1::kBias + kTile)};
  const auto unpark = [&](int tile) {
#pragma unroll
    for (int step = 0; step < kSteps; ++step) {
      hidden[tile].pairs[step] = bit_cast<Fragment::Step>(parked(tile * kSteps + step));
    }
  };
  add_wide_product<kSteps>(sums, hidden[0], weights);
  unpark(0);
  add_wide_product<kSteps>(sums, hidden[1], weights);
  unpark(1);
  add_wide_product<kSteps>(sums, hidden[0], weights);
  add_wide_product<kSteps>(sums, hidden[1], weights);
  return narrow(weights, relu(sums), genes + Trunk2::kBias);
}

__device__ bool all_finite(const Fragment& fragment) {
  const __half2 zero = __float2half2_rn(0);
  __half2 sum = zero;  // of each value times zero
#pragma unroll
  for (const auto& step : fragment.pairs) {
#pragma unroll
    for (const uint32_t pair : step) sum = __hfma2(bit_cast<__half2>(pair), zero, sum);
  }
  return __hbeq2(sum, zero);
}

// The biases are read straight from the genome, later. A lane asks for 32 bytes of them.
__device__ void prefetch_biases(const Half* genes) {
  constexpr int kEach = 16;
  int gene = lane() * kEach + Trunk0::kBias;
  if (gene >= Trunk0::kEnd) gene += Trunk1::kBias - Trunk0::kEnd;
  if (gene >= Trunk1::kEnd) gene += Trunk2::kBias - Trunk1::kEnd;
  if (gene >= Trunk2::kEnd) gene += Encoder1::kBias - Trunk2::kEnd;
  prefetch(genes + gene);
}

__device__ __forceinline__ void forward_bundle(const Pass& pass, int depth, SumsRole role,
                                               const Bundle& bundle, Span next_nodes,
                                               Weights& weights, Shared& shared) {
  const Half* genes = pass.genome_in(uniform(bundle.slot));
  if (threadIdx.x < kWarpSize) prefetch_biases(genes);

  // Rows past the end repeat the last node, and store the same values.
  const int first_row = threadIdx.x / kWarpSize * kFragmentRows + quad();
  const int nodes[2] = {bundle.nodes.first + min(first_row, bundle.nodes.count - 1),
                        bundle.nodes.first + min(first_row + 8, bundle.nodes.count - 1)};
  const auto store = [&](const Fragment& fragment, StoredRow* rows) {
    fragment.store_row(0, rows[nodes[0]]);
    fragment.store_row(1, rows[nodes[1]]);
  };

  // Lane i of a quad knows which node has the encoding of turn slot i.
  int sources[2];
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    const int ancestor = pass.nodes[nodes[half]].ancestors[lane_in_quad()];
    sources[half] = lane_in_quad() < depth - 1 ? ancestor : nodes[half];
  }

  const auto stored_sums = [&](int half) -> TrunkSums* {
    if (role == SumsRole::kInherits) {
      return &sums_of(pass, __shfl_sync(kWholeWarp, sources[half], kLeavingDepth - 1, 4));
    }
    return first_row + 8 * half < bundle.nodes.count ? &sums_of(pass, nodes[half]) : nullptr;
  };

  if (depth == 0) {
    const auto virgin_flag = [](int, int group) {
      return bit_cast<uint32_t>(__floats2half2_rn(group == 0 && lane_in_quad() == 0, 0));
    };
    store(Fragment::of(virgin_flag), pass.encodings);
  } else {
    const auto latest = [&](int half) {
      return pass.nodes[nodes[half]].position.board.turns[depth - 1];
    };
    const Features features(latest(0), latest(1));
    if (role == SumsRole::kInherits) {
#pragma unroll
      for (int i = 0; i < 4; ++i)
        prefetch(stored_sums(i % 2)->pairs + 32 * lane_in_quad() + i / 2 * 16);
    } else if (lane_in_quad() < depth - 1) {
#pragma unroll
      for (int i = 0; i < 4; ++i) prefetch(pass.encodings[sources[i % 2]].parts[i / 2]);
    }
    store(encode(weights, genes, features), pass.encodings);
  }
  if (threadIdx.x / 2 < next_nodes.count) {
    prefetch(reinterpret_cast<const char*>(pass.nodes + next_nodes.first) + 32 * threadIdx.x);
  }

  const auto encoding = [&](int half, int slot) -> const StoredRow& {
    const int source = __shfl_sync(kWholeWarp, sources[half], slot, 4);
    return pass.encodings[unsigned(slot < kTurnSlots - 1 ? source : nodes[half])];
  };
  const Fragment policy = trunk(weights, shared, genes, max(depth, 1), encoding, role, stored_sums);
  store(policy, pass.policies);
  if (!all_finite(policy)) pass.results[bundle.genome].finite = false;
}

struct Schedules {
  Schedule whole, inheriting;
};

template <bool MayShareSums>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    forward_kernel(const __grid_constant__ Pass pass, const int depth,
                   const __grid_constant__ Schedules schedules,
                   const __grid_constant__ WeightMaps maps) {
  extern __shared__ Shared shared[];
  take_turn(pass.is_alone);
  const BundleQueue queue(pass, depth);
  const SumsRole role = MayShareSums ? sums_role(pass, depth) : SumsRole::kNone;
  const Schedule& schedule = role == SumsRole::kInherits ? schedules.inheriting : schedules.whole;
  Weights weights(shared->ring, WeightSource(pass, queue, schedule, maps));
  for (int place = blockIdx.x; queue.has(place); place += gridDim.x) {
    const Bundle bundle = queue.at(place);
    if (uniform(product_leader() / kWarpSize * kFragmentRows < bundle.nodes.count)) {
      const int next = place + gridDim.x;
      forward_bundle(pass, depth, role, bundle, queue.has(next) ? queue.at(next).nodes : Span{},
                     weights, *shared);
    } else {
      skip_pairs(weights, schedule.count);
    }
  }
}

}  // namespace

Forward::Forward(Slots genomes, int slot_count, int multiprocessors)
    : grid_{dim3(kBlocksPerMultiprocessor * multiprocessors), kThreads,
            size_t(read_constant(shared_bytes))} {
  if (compiled_architecture() == kHopper) maps_ = WeightMaps::of(genomes, slot_count);
}

void Forward::run(const Pass& pass, int depth, const Queue& queue) const {
  Grid grid = grid_;
  grid.blocks.x = pass.share_of(grid.blocks.x);
  const Schedules schedules{{depth, 0}, {kLeavingDepth + 1, kLeavingDepth}};
  queue.launch_early(may_share_sums(pass, depth) ? forward_kernel<true> : forward_kernel<false>,
                     grid, pass, depth, schedules, maps_);
}

}  // namespace neurowordle::cuda
