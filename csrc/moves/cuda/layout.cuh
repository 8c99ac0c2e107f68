// How the move search's arrays lie on the GPU.
#pragma once

#include "model/model_input.hpp"
#include "moves/layers.hpp"
#include "population/cuda/fragment.cuh"

namespace neurowordle::moves::cuda {

using namespace neurowordle::cuda;

template <typename T>
__device__ T sum_in_warp(T value) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(kWholeWarp, value, distance);
  }
  return value;
}

// 64 inputs by 64 outputs, as the right operand of a product. A warp reads one group of eight
// outputs with two loads, each of 512 consecutive bytes.
struct WeightTile {
  uint4 parts[kGroups][2][kWarpSize];

  NW_INLINE Half& at(int input, int output) {
    uint4& part = parts[output / 8][input / 32][output % 8 * 4 + input % 8 / 2];
    return reinterpret_cast<Half*>(&part)[input % 32 / 8 * 2 + input % 2];
  }
};

// The centre in fp16: as a genome, and as the tiles that mutants multiply by.
struct PackedCentre {
  Half genes[kNetworkSize];
  WeightTile encoder1[Encoder1::kInputs / kTile];
  WeightTile trunk0[kTurnSlots][Trunk0::kOutputs / kTile];
  WeightTile trunk1[Trunk1::kInputs / kTile][Trunk1::kOutputs / kTile];
  WeightTile trunk2[Trunk2::kInputs / kTile];

  __device__ void set(int layer, int input, int output, Half weight) {
    const Shape shape = shape_of(layer);
    genes[shape.gene(input, output)] = weight;
    const int row = input - (layer == kTrunk0 ? first_input_of_slot(0) : 0);
    if (layer == kEncoder0 || row < 0 || input == shape.inputs - 1) return;
    WeightTile& tile = layer == kEncoder1 ? encoder1[row / kTile]
                       : layer == kTrunk0 ? trunk0[row / kTile][output / kTile]
                       : layer == kTrunk1 ? trunk1[row / kTile][output / kTile]
                                          : trunk2[row / kTile];
    tile.at(row % kTile, output % kTile) = weight;
  }
};

// The step multiplies blocks of this size, so its matrices are padded with zeros to fit.
constexpr int kStepBlock = 16;

NW_INLINE constexpr int padded_inputs(int layer) {
  return round_up(shape_of(layer).inputs, kStepBlock);
}

// What a generation's trials leave for its step: for each layer, a row for each use on each board.
// An empty turn slot's credits are zeros.
struct Ledger {
  FixedArray<__half*, kLayerCount> inputs;  // the centre's, scaled to a length of 1
  FixedArray<__half*, kLayerCount> credits;
  int boards;

  NW_INLINE int padded_rows(int layer) const {
    return round_up(boards * shape_of(layer).uses, kStepBlock);
  }
  __device__ __half* input(int layer, int board, int use) const {
    return inputs[layer] + (board * shape_of(layer).uses + use) * padded_inputs(layer);
  }
  __device__ __half* credit(int layer, int board, int use) const {
    return credits[layer] + (board * shape_of(layer).uses + use) * shape_of(layer).outputs;
  }
};

}  // namespace neurowordle::moves::cuda
