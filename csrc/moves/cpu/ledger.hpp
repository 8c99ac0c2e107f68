// What a generation's trials leave for its step.
#pragma once

#include <array>

#include "moves/layers.hpp"
#include "population/cpu/aligned_vector.hpp"

namespace neurowordle::moves::cpu {

using Floats = neurowordle::cpu::AlignedVector<float>;

// For each layer, a row for each use on each board. An empty turn slot's credits are zeros.
struct Ledger {
  explicit Ledger(int board_count) : boards(board_count) {
    for (int layer = 0; layer < kLayerCount; ++layer) {
      const Shape shape = shape_of(layer);
      inputs[layer].resize(size_t(boards) * shape.uses * shape.inputs);
      credits[layer].resize(size_t(boards) * shape.uses * shape.outputs);
    }
  }

  float* input(int layer, int board, int use) {
    return &inputs[layer][(size_t(board) * shape_of(layer).uses + use) * shape_of(layer).inputs];
  }
  float* credit(int layer, int board, int use) {
    return &credits[layer][(size_t(board) * shape_of(layer).uses + use) * shape_of(layer).outputs];
  }

  int boards;
  std::array<Floats, kLayerCount> inputs;  // the centre's, scaled to a length of 1
  std::array<Floats, kLayerCount> credits;
};

}  // namespace neurowordle::moves::cpu
