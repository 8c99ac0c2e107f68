#include "population/cpu/score.hpp"

#include <algorithm>

namespace neurowordle::cpu {
namespace {

// Vectors are scaled to at most this length, so no value or sum overflows.
constexpr float kLength = 32000;

// Rounding moves 64 values by a length of at most 4, in each of the two vectors. The rest is room
// for the floats' own errors.
constexpr float kLargestError = 8.5f * kLength;

float scale_for(float squared_length) {
  return kLength / (std::sqrt(squared_length) + 1e-15f);  // squares may have underflowed
}

}  // namespace

void PackedEmbedding::assign(const OutputEmbedding& embedding, const Kernels& kernels) {
  const int count = embedding.action_count, lettered = int(rows_.size()) / kPolicySize;
  rows_.resize(count * kPolicySize);
  float longest = 0;
  for (int action = 0; action < count; ++action) {
    for (int i = action < lettered ? kAlphabetSize : 0; i < kPolicySize; ++i) {
      const float value = embedding.value(action, i);
      rows_[action * kPolicySize + i] = std::isfinite(value) ? value : 0;  // it forfeits anyway
    }
    longest = std::max(longest, kernels.dot(row(action), row(action), kPolicySize));
  }

  scale_ = scale_for(longest);
  panels_.resize(round_up(count, kActionBlock) * kPolicyPairs);
  for (int action = 0; action < count; ++action) {
    Pair pairs[kPolicyPairs];
    kernels.quantise(row(action), scale_, kPolicySize, pairs);
    Pair* column = &panels_[action / kPanel * kPanel * kPolicyPairs + action % kPanel];
    for (int i = 0; i < kPolicyPairs; ++i) column[i * kPanel] = pairs[i];
  }
}

void Scores::compute(const float* policies, std::span<const Node> nodes,
                     const PackedEmbedding& embedding, const ActionFilter& filter, Mask mask) {
  const int rows = int(nodes.size());
  policies_ = policies;
  embedding_ = &embedding;
  action_count_ = filter.action_count;
  width_ = round_up(action_count_, kPanel);
  rough_.resize(kBatch * width_);
  doubtful_.resize(width_);
  if (mask == Mask::kConsistent) {  // so few remain that all may be left in doubt
    std::fill_n(rough_.begin(), rows * width_, 0);
    std::fill_n(scales_, rows, 0);
  } else {
    score_roughly(rows);
  }

  for (int row = 0; row < rows; ++row) {
    const Position& position = nodes[row].position;
    const Clues clues(position.board, mask);
    float* rough = &rough_[row * width_];
    const int blocks = filter.block_count();  // without clues, only the last has padding to hide
    for (int block = mask == Mask::kRepeat ? blocks - 1 : 0; block < blocks; ++block) {
      const int first = block * kActionBlock, count = std::min(kActionBlock, width_ - first);
      kernels_.hide(filter.fitting(block, clues).words, count, rough + first);
    }
    for (const int action : position.played) {
      if (action >= 0 && action < action_count_) rough[action] = -INFINITY;
    }
  }
}

int Scores::best_action(int row) {
  // The highest score of each stretch of actions, so that most stretches are read only once.
  constexpr int kStretch = 1024;
  const auto length_from = [&](int first) { return std::min(kStretch, width_ - first); };
  float tops[ceil_div(kMaxWords, kStretch)], top = -INFINITY;
  for (int first = 0; first < width_; first += kStretch) {
    tops[first / kStretch] = kernels_.highest(&rough_[row * width_ + first], length_from(first));
    top = std::max(top, tops[first / kStretch]);
  }

  const float low = top - 2 * kLargestError;
  int best = kNoAction;
  float best_score = -INFINITY;
  for (int first = 0; first < width_; first += kStretch) {
    if (tops[first / kStretch] <= low) continue;
    for (const int place : places_between(row, first, length_from(first), low, top)) {
      if (const float score = exact(row, first + place); score > best_score) {
        best = first + place;
        best_score = score;
      }
    }
  }
  return best;
}

int Scores::rank(int row, int action) {
  const float* rough = &rough_[row * width_];
  if (action < 0 || action >= action_count_) return kernels_.count_above(rough, width_, -INFINITY);
  const float score = exact(row, action);
  const float low = score * scales_[row] - kLargestError, high = low + 2 * kLargestError;
  int above = kernels_.count_above(rough, width_, high);
  for (const int other : places_between(row, 0, width_, low, high))
    above += exact(row, other) > score;
  return above;
}

void Scores::score_roughly(int rows) {
  for (int row = 0; row < rows; ++row) {
    const float* policy = policies_ + row * kPolicySize;
    const float scale = scale_for(kernels_.dot(policy, policy, kPolicySize));
    kernels_.quantise(policy, scale, kPolicySize, pairs_ + row * kPolicyPairs);
    scales_[row] = scale * embedding_->scale();
  }
  kernels_.multiply_pairs(
      {pairs_, embedding_->panels(), nullptr, 0, rough_.data(), rows, kPolicyPairs, width_});
}

float Scores::exact(int row, int action) const {
  return kernels_.dot(policies_ + row * kPolicySize, embedding_->row(action), kPolicySize);
}

std::span<const uint16_t> Scores::places_between(int row, int first, int length, float low,
                                                 float high) {
  const int count =
      kernels_.find_between(&rough_[row * width_ + first], length, low, high, doubtful_.data());
  return std::span(doubtful_).first(count);
}

}  // namespace neurowordle::cpu
