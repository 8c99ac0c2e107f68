// Boards to policy vectors, on tensor cores.
//
// Shapes: a node's latest turn, 145 -> 128 -> 64, then its turns' encodings, 321 -> 256 -> 128
// -> 64. Threads: a block takes 128 nodes of one genome at one depth, 16 to a warp. Activations
// stay in
//   registers, and the genome's weights stream past them.
// Shared memory: 81 KB, of which 49 hold weights and 32 hold half of the widest layer.
//
// Only a node's latest turn is encoded. The earlier encodings are read from its ancestors, which
// moves far fewer bytes than inheriting the trunk's sums would.
#include "population/cuda/pass.cuh"
#include "population/cuda/products.cuh"
#include "population/cuda/weight_stream.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kThreads = 256;
constexpr int kNodesPerBlock = kThreads / kWarpSize * kFragmentRows;

// The code below spells out how many tiles each layer has.
static_assert(Encoder0::kOutputs == 2 * kTile, "encode() holds the hidden layer in two tiles");
static_assert(Encoder1::kOutputs == kTile, "a turn's encoding is one StoredRow");
static_assert(Trunk0::kInputs == 1 + kTurnSlots * kTile, "each turn slot is one tile of inputs");
static_assert(Trunk0::kOutputs == 4 * kTile, "trunk() computes this layer in two halves of 128");
static_assert(Trunk1::kOutputs == 2 * kTile, "trunk() holds this layer in two tiles");
static_assert(Trunk2::kOutputs == kTile, "a policy vector is one StoredRow");
static_assert(kTurnFeatures % kTile != 0, "the last tile of features needs room for the bias");
static_assert(kAlphabetSize <= 32, "feature_bits() shifts a 32-bit word by a letter");

using Weights = WeightStream<kThreads>;

// Values of a layer, 128 at a time.
using WideSums = Sums[2];
using Wide = FixedArray<Fragment, 2>;

struct Shared {
  SharedWeights weights;
  uint4 parked[2][kSteps][kThreads];  // half of the widest layer, which the registers can't hold
};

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
  uint32_t pair;
  asm("cvt.rn.relu.f16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(low), "f"(high));
  return pair;
}

__device__ __forceinline__ Wide relu(WideSums& sums) {
  const auto rectified = [](Sums& part) {
    return Fragment::of([&](int half, int group) {
      return rectified_pair(part.at(half, group, 0), part.at(half, group, 1));
    });
  };
  return {{rectified(sums[0]), rectified(sums[1])}};
}

// Adds 64 inputs to 128 outputs.
__device__ __forceinline__ void add_wide(Weights& weights, WideSums& sums, const Fragment& input) {
  add_products(sums[0], input, sums[1], input, weights.next());
}

// A whole layer from 128 inputs to 64 outputs, with no ReLU.
__device__ __forceinline__ Fragment narrow(Weights& weights, const Wide& input,
                                           const Half* biases) {
  Sums sums = biased(biases);
  add_products(sums, input[0], sums, input[1], weights.next());
  return Fragment::of([&](int half, int group) {
    return bit_cast<uint32_t>(__floats2half2_rn(sums.at(half, group, 0), sums.at(half, group, 1)));
  });
}

// 1 in the columns whose bit is set, and 0 in the others, for each of the lane's two rows:
//
//   for (int column = 0; column < 64; ++column) row[column] = half(bits >> column & 1);
__device__ __forceinline__ Fragment from_bits(uint64_t upper_row, uint64_t lower_row) {
  constexpr uint32_t kEachByte = 0x01010101, kHighByteOfOne = 0x3c;
  return Fragment::of([&](int half, int group) {
    // A byte for each of four groups, whose two lowest bits are the lane's.
    const uint32_t bits =
        uint32_t((half ? lower_row : upper_row) >> group / 4 * 32) >> 2 * lane_in_quad();
    const uint32_t even = (bits & kEachByte) * kHighByteOfOne;
    const uint32_t odd = (bits >> 1 & kEachByte) * kHighByteOfOne;
    return __byte_perm(even, odd, 0x4000 + group % 4 * 0x1010) & 0xff00ff00;
  });
}

constexpr int kFeatureTiles = ceil_div(kTurnFeatures, kTile);

// A bit for each feature, and one more that is always set, which adds the biases.
__device__ __forceinline__ FixedArray<uint64_t, kFeatureTiles> feature_bits(const Turn turn) {
  const FixedArray<int, kHotFeatures> hot = hot_features(turn), lowest = hot_features(Turn{});
  FixedArray<uint64_t, kFeatureTiles> bits{};
  bits[kTurnFeatures / kTile] = uint64_t{1} << kTurnFeatures % kTile;
#pragma unroll
  for (int i = 0; i < kHotFeatures; ++i) {
    // Counted from the lowest that it can be, a feature's place is known at compile time.
    const uint64_t bit = 1u << (hot[i] - lowest[i]);
    const int tile = lowest[i] / kTile, shift = lowest[i] % kTile;
    bits[tile] |= bit << shift;
    if (shift + kAlphabetSize > kTile) bits[tile + 1] |= bit >> (kTile - shift);
  }
  return bits;
}

__device__ __forceinline__ Fragment encode(Weights& weights, const SharedWeights& shared,
                                           const Turn& upper_row, const Turn& lower_row) {
  const auto upper = feature_bits(upper_row), lower = feature_bits(lower_row);
  WideSums sums = {};
#pragma unroll
  for (int tile = 0; tile < kFeatureTiles; ++tile) {
    add_wide(weights, sums, from_bits(upper[tile], lower[tile]));
  }
  return narrow(weights, relu(sums), shared.encoder1);
}

// `encoding(half, slot)` is a stored row of the trunk's input.
template <typename Encoding>
__device__ __forceinline__ Fragment trunk(Weights& weights, Shared& shared, int slots,
                                          const Encoding& encoding) {
  const auto first_layer = [&](const Half* biases) {
    WideSums sums = {biased(biases), biased(biases + kTile)};
#pragma unroll 1
    for (int slot = 0; slot < slots; ++slot) {
      Fragment input;
      input.load_row(0, encoding(0, slot));
      input.load_row(1, encoding(1, slot));
      add_wide(weights, sums, input);
    }
    return relu(sums);
  };
  Wide hidden = first_layer(shared.weights.trunk0 + 2 * kTile);
#pragma unroll
  for (int i = 0; i < 2 * kSteps; ++i) {
    shared.parked[i / kSteps][i % kSteps][threadIdx.x] =
        bit_cast<uint4>(hidden[i / kSteps].pairs[i % kSteps]);
  }
  hidden = first_layer(shared.weights.trunk0);
  hidden[1].settle();

  WideSums sums = {biased(shared.weights.trunk1), biased(shared.weights.trunk1 + kTile)};
  add_wide(weights, sums, hidden[0]);
  add_wide(weights, sums, hidden[1]);
#pragma unroll
  for (const auto& parked : shared.parked) {
    Fragment input;
#pragma unroll
    for (int step = 0; step < kSteps; ++step)
      input.pairs[step] = bit_cast<Fragment::Step>(parked[step][threadIdx.x]);
    add_wide(weights, sums, input);
  }
  return narrow(weights, relu(sums), shared.weights.trunk2);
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

__global__ void __launch_bounds__(kThreads, 2)
    forward_kernel(const Pass pass, const int depth, const __grid_constant__ Schedule schedule) {
  extern __shared__ Shared shared[];
  take_turn();
  // Levels take the genomes in turns from either end, so each starts on weights that are cached.
  const int genome = depth % 2 == 0 ? gridDim.y - 1 - blockIdx.y : blockIdx.y;
  const Half* genes = pass.genome(genome);
  const Span span = pass.span(depth, genome);
  if (blockIdx.x * kNodesPerBlock >= span.count) return;

  const auto first_row = [](int thread) {
    return int(blockIdx.x) * kNodesPerBlock + thread / kWarpSize * kFragmentRows;
  };
  Weights weights(genes, schedule, shared->weights);
  if (depth == 0) weights.await_biases();
  if (first_row(product_leader()) >= span.count) return weights.move_for_others();

  // Rows past the end repeat the last node, and store the same values.
  const auto node = [&](int half) {
    return span.first + min(first_row(threadIdx.x) + quad() + 8 * half, span.count - 1);
  };
  const auto store = [&](const Fragment& fragment, StoredRow* rows) {
    fragment.store_row(0, rows[node(0)]);
    fragment.store_row(1, rows[node(1)]);
  };

  if (depth == 0) {
    store(from_bits(1, 1), pass.encodings);  // the virgin flag
  } else {
    const auto latest = [&](int half) {
      return pass.nodes[node(half)].position.board.turns[depth - 1];
    };
    store(encode(weights, shared->weights, latest(0), latest(1)), pass.encodings);
  }

  const auto encoding = [&](int half, int slot) -> const StoredRow& {
    return pass.encodings[slot < depth - 1 ? pass.nodes[node(half)].ancestors[slot] : node(half)];
  };
  const Fragment policy = trunk(weights, *shared, max(depth, 1), encoding);
  store(policy, pass.policies);
  if (!all_finite(policy)) pass.results[genome].finite = false;
}

}  // namespace

void forward(const Pass& pass, int depth, const Stream& stream) {
  const dim3 blocks(
      ceil_div(widest_level(depth, pass.game_count, pass.courses.start_width > 0), kNodesPerBlock),
      pass.genome_count);
  stream.launch_early(forward_kernel, {blocks, kThreads, sizeof(Shared)}, pass, depth,
                      Schedule(depth));
}

}  // namespace neurowordle::cuda
