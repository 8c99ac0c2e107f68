#pragma once

#include <array>

#include "common/cuda/runtime.cuh"
#include "moves/backend.hpp"
#include "moves/cuda/layout.cuh"

namespace neurowordle::moves::cuda {

// An fp16 matrix for each layer, which starts as zeros.
class Matrices {
 public:
  template <typename Size>
  Matrices(const Stream& stream, const Size& size_for_layer) {
    for (int layer = 0; layer < kLayerCount; ++layer) {
      const size_t size = size_for_layer(layer);
      values[layer] = buffers_[layer].reserve(size);
      check(cudaMemsetAsync(values[layer], 0, size * sizeof(__half), stream));
    }
  }

  FixedArray<__half*, kLayerCount> values;

 private:
  std::array<DeviceBuffer<__half>, kLayerCount> buffers_;
};

// The state on the GPU, and the step that moves it.
class Centre {
 public:
  explicit Centre(const Stream& stream);

  const PackedCentre* packed() const { return packed_.data(); }
  void write(const State& state);
  State read() const;
  void step(const Ledger& ledger, const StepSettings& settings);

 private:
  const Stream& stream_;
  DeviceBuffer<float> weights_, momentum_;
  DeviceBuffer<PackedCentre> packed_;
  Matrices change_, next_change_;  // [padded inputs, outputs]
  Matrices gram_, polynomial_;     // [outputs, outputs]
};

}  // namespace neurowordle::moves::cuda
