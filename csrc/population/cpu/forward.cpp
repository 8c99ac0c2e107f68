#include "population/cpu/forward.hpp"

#include <algorithm>

namespace neurowordle::cpu {

static_assert(Encoder0::kOutputs == Trunk1::kOutputs && kEncodedTurnSize == kPolicySize,
              "the encoder borrows the trunk's buffers");

template <typename Layer>
void Forward::pack(Packed<Layer>& packed) {
  kernels_.pack(genome_ + Layer::row(0), Layer::kInputs, Layer::kOutputs, packed.panels);
  kernels_.pack(genome_ + Layer::kBias, 1, Layer::kOutputs, packed.bias);
}

template <int Inputs, int Outputs>
void Forward::apply(const PackedLayer<Inputs, Outputs>& layer, const float* input, int rows,
                    float* output) {
  kernels_.multiply({input, layer.panels, layer.bias, 0, output, rows, Inputs, Outputs});
}

void Forward::load_genome(const Half* genome) {
  genome_ = genome;
  pack<Encoder1>(encoder1_);
  pack<Trunk1>(trunk1_);
  pack<Trunk2>(trunk2_);
}

void Forward::start_level(int depth, int node_count) {
  depth_ = depth;
  std::swap(sums_, parent_sums_);
  sums_.resize(std::max<size_t>(sums_.size(), (node_count + kRowGroup) * Trunk0::kOutputs));
  if (depth == 0) return;
  kernels_.pack(genome_ + Trunk0::row(first_input_of_slot(depth - 1)), kEncodedTurnSize,
                Trunk0::kOutputs, trunk0_slot_);
  // The virgin flag is off from the second turn, so the root hands down the bias alone.
  if (depth == 1) kernels_.pack(genome_ + Trunk0::kBias, 1, Trunk0::kOutputs, parent_sums_.data());
}

const float* Forward::policies(std::span<const Node> nodes, int first) {
  const int rows = int(nodes.size());
  float* sums = &sums_[size_t(first) * Trunk0::kOutputs];
  if (depth_ == 0) {
    const int offsets[] = {Trunk0::kBias, Trunk0::row(kVirginInput)};
    add_rows(offsets, Trunk0::kOutputs, sums);
  } else {
    add_latest_turns(nodes, sums);
  }
  kernels_.relu(sums, rows * Trunk0::kOutputs, wide_);
  apply(trunk1_, wide_, rows, middle_);
  kernels_.relu(middle_, rows * Trunk1::kOutputs, middle_);
  apply(trunk2_, middle_, rows, narrow_);
  return narrow_;
}

// A layer with one-hot inputs is a sum of rows of the genome.
void Forward::add_rows(std::span<const int> offsets, int count, float* sums) const {
  const Half* rows[1 + kHotFeatures];
  float ones[1 + kHotFeatures];
  for (size_t i = 0; i < offsets.size(); ++i) {
    rows[i] = genome_ + offsets[i];
    ones[i] = 1;
  }
  kernels_.blend(rows, ones, int(offsets.size()), count, sums);
}

void Forward::add_latest_turns(std::span<const Node> nodes, float* sums) {
  const int rows = int(nodes.size());
  for (int row = 0; row < rows; ++row) {
    const auto hot = hot_features(nodes[row].position.board.turns[depth_ - 1]);
    int offsets[1 + kHotFeatures] = {Encoder0::kBias};
    std::transform(hot.begin(), hot.end(), offsets + 1,
                   [](int feature) { return Encoder0::row(feature); });
    add_rows(offsets, Encoder0::kOutputs, middle_ + row * Encoder0::kOutputs);
    std::copy_n(&parent_sums_[size_t(nodes[row].parent) * Trunk0::kOutputs], Trunk0::kOutputs,
                wide_ + row * Trunk0::kOutputs);
  }
  kernels_.relu(middle_, rows * Encoder0::kOutputs, middle_);
  apply(encoder1_, middle_, rows, narrow_);
  kernels_.multiply({narrow_, trunk0_slot_, wide_, Trunk0::kOutputs, sums, rows, kEncodedTurnSize,
                     Trunk0::kOutputs});
}

}  // namespace neurowordle::cpu
