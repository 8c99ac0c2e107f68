// The step of moves/step.hpp. Each kernel works on all five layers, with the layer in blockIdx.z.
// Products take fp16 and sum in fp32, always in the same order.
#include <mma.h>

#include "moves/cuda/step.cuh"

namespace neurowordle::moves::cuda {
namespace {

namespace wmma = nvcuda::wmma;

using PerLayerMatrix = FixedArray<__half*, kLayerCount>;

// result = weight * left * right + keep * addend
struct Product {
  const __half *left, *right, *addend;  // the addend may be null
  __half* result;
  int rows, inner, columns;
  float weight, keep;
};

constexpr int kProductWarps = 8;
constexpr int kBlockValues = kStepBlock * kStepBlock;
static_assert(kProductWarps * kWarpSize == kBlockValues);

// A block of threads makes 16 x 16 values. Its warps share out the inner dimension, which is long
// where the result is small. With wmma::col_major, `left` is stored transposed.
template <typename LeftLayout>
__global__ void multiply(const __grid_constant__ FixedArray<Product, kLayerCount> products) {
  __shared__ alignas(32) float shares[kProductWarps][kBlockValues];
  const Product& product = products[blockIdx.z];
  const int row = blockIdx.y * kStepBlock, column = blockIdx.x * kStepBlock;
  if (row >= product.rows || column >= product.columns) return;

  const int warp = threadIdx.x / kWarpSize;
  wmma::fragment<wmma::accumulator, kStepBlock, kStepBlock, kStepBlock, float> sums;
  wmma::fill_fragment(sums, 0);
#pragma unroll 4
  for (int k = warp * kStepBlock; k < product.inner; k += kProductWarps * kStepBlock) {
    wmma::fragment<wmma::matrix_a, kStepBlock, kStepBlock, kStepBlock, __half, LeftLayout> left;
    wmma::fragment<wmma::matrix_b, kStepBlock, kStepBlock, kStepBlock, __half, wmma::row_major>
        right;
    if constexpr (std::is_same_v<LeftLayout, wmma::col_major>) {
      wmma::load_matrix_sync(left, product.left + k * product.rows + row, product.rows);
    } else {
      wmma::load_matrix_sync(left, product.left + row * product.inner + k, product.inner);
    }
    wmma::load_matrix_sync(right, product.right + k * product.columns + column, product.columns);
    wmma::mma_sync(sums, left, right, sums);
  }
  wmma::store_matrix_sync(shares[warp], sums, kStepBlock, wmma::mem_row_major);
  __syncthreads();

  float sum = 0;
  for (const auto& share : shares) sum += share[threadIdx.x];
  const int at =
      (row + threadIdx.x / kStepBlock) * product.columns + column + threadIdx.x % kStepBlock;
  const float kept = product.addend ? product.keep * __half2float(product.addend[at]) : 0;
  product.result[at] = __float2half(product.weight * sum + kept);
}

template <typename LeftLayout, typename ProductOfLayer>
void multiply_each(const Stream& stream, const ProductOfLayer& product_of) {
  FixedArray<Product, kLayerCount> products;
  for (int layer = 0; layer < kLayerCount; ++layer) {
    products[layer] = product_of(layer, padded_inputs(layer), shape_of(layer).outputs);
  }
  const Product& largest = products[kTrunk0];
  const dim3 blocks(largest.columns / kStepBlock, largest.rows / kStepBlock, kLayerCount);
  stream.launch(multiply<LeftLayout>, {blocks, kBlockValues}, products);
}

constexpr int kMomentumThreads = 1024;

__device__ float sum_in_block(float value) {
  __shared__ float shares[kMomentumThreads / kWarpSize];
  value = sum_in_warp(value);
  __syncthreads();  // an earlier sum may still be read
  if (lane() == 0) shares[threadIdx.x / kWarpSize] = value;
  __syncthreads();
  return sum_in_warp(shares[lane()]);
}

// One block a layer. It takes the direction in `change`, and leaves momentum / |momentum| there.
// It also brings the weights back to their radius.
__global__ __launch_bounds__(kMomentumThreads) void gather_momentum(
    const __grid_constant__ StepSettings settings, float* momenta, float* all_weights,
    const __grid_constant__ PerLayerMatrix changes) {
  const int layer = blockIdx.z;
  const Shape shape = shape_of(layer);
  float* __restrict__ momentum = momenta + shape.first_gene;
  float* __restrict__ weights = all_weights + shape.first_gene;
  __half* __restrict__ change = changes[layer];
  float momentum_squares = 0, weight_squares = 0;
#pragma unroll 4
  for (int i = threadIdx.x; i < shape.genes(); i += kMomentumThreads) {
    momentum[i] = settings.momentum(momentum[i], __half2float(change[i]));
    momentum_squares += momentum[i] * momentum[i];
    weight_squares += weights[i] * weights[i];
  }
  const float scale = inverse_length(sum_in_block(momentum_squares));
  const float keep = settings.keep(sum_in_block(weight_squares), layer);
#pragma unroll 4
  for (int i = threadIdx.x; i < shape.genes(); i += kMomentumThreads) {
    change[i] = __float2half(scale * momentum[i]);
    weights[i] *= keep;
  }
}

constexpr int kWeightThreads = 256;
constexpr Grid kEveryWeight{
    dim3(ceil_div(shape_of(kTrunk0).genes(), kWeightThreads), 1, kLayerCount), kWeightThreads};

__global__ void move_weights(const __grid_constant__ StepSettings settings,
                             const __grid_constant__ PerLayerMatrix changes, float* weights,
                             PackedCentre* packed) {
  const int layer = blockIdx.z, i = blockIdx.x * kWeightThreads + threadIdx.x;
  const Shape shape = shape_of(layer);
  if (i >= shape.genes()) return;
  float& weight = weights[shape.first_gene + i];
  weight = settings.weight(weight, __half2float(changes[layer][i]), layer);
  packed->set(layer, i / shape.outputs, i % shape.outputs, to_half(weight));
}

size_t layer_size(int layer) { return padded_inputs(layer) * shape_of(layer).outputs; }
size_t gram_size(int layer) { return shape_of(layer).outputs * shape_of(layer).outputs; }

}  // namespace

Centre::Centre(const Stream& stream)
    : stream_(stream),
      change_(stream, layer_size),
      next_change_(stream, layer_size),
      gram_(stream, gram_size),
      polynomial_(stream, gram_size) {
  packed_.reserve(1);
}

void Centre::write(const State& state) {
  weights_.assign(state.centre, stream_);
  momentum_.assign(state.momentum, stream_);
  const StepSettings standstill{};  // which only packs the weights
  stream_.launch(move_weights, kEveryWeight, standstill, change_.values, weights_.data(),
                 packed_.data());
}

State Centre::read() const {
  State state{std::vector<float>(kNetworkSize), std::vector<float>(kNetworkSize)};
  stream_.download(weights_.data(), kNetworkSize, state.centre.data());
  stream_.download(momentum_.data(), kNetworkSize, state.momentum.data());
  return state;
}

void Centre::step(const Ledger& ledger, const StepSettings& settings) {
  using namespace orthogonalising;
  PerLayerMatrix y = change_.values, next = next_change_.values;
  const PerLayerMatrix gram = gram_.values, polynomial = polynomial_.values;

  multiply_each<wmma::col_major>(stream_, [&](int layer, int inputs, int outputs) {
    return Product{ledger.inputs[layer],
                   ledger.credits[layer],
                   nullptr,
                   y[layer],
                   inputs,
                   ledger.padded_rows(layer),
                   outputs,
                   1.0f / float(ledger.boards)};
  });
  stream_.launch(gather_momentum, {dim3(1, 1, kLayerCount), kMomentumThreads}, settings,
                 momentum_.data(), weights_.data(), y);

  for (int round = 0; round < kRounds; ++round) {
    multiply_each<wmma::col_major>(stream_, [&](int layer, int inputs, int outputs) {
      return Product{y[layer], y[layer], nullptr, gram[layer], outputs, inputs, outputs, 1};
    });
    multiply_each<wmma::row_major>(stream_, [&](int layer, int, int outputs) {
      const __half* g = gram[layer];
      return Product{g, g, g, polynomial[layer], outputs, outputs, outputs, kQuintic, kCubic};
    });
    multiply_each<wmma::row_major>(stream_, [&](int layer, int inputs, int outputs) {
      const __half* old = y[layer];
      return Product{old,     polynomial[layer], old, next[layer], inputs,
                     outputs, outputs,           1,   kLinear};
    });
    std::swap(y, next);
  }
  stream_.launch(move_weights, kEveryWeight, settings, y, weights_.data(), packed_.data());
}

}  // namespace neurowordle::moves::cuda
