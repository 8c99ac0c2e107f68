// The random choices of breeding other than its noise: which parent gives a gene, and whether the
// gene mutates. Like the noise, they follow from the child's stream alone.
#pragma once

#include <string_view>

#include "common/random.hpp"
#include "model/genome.hpp"

namespace neurowordle {

// How a child combines its parents. A blend takes their weighted sum. The others copy each weight,
// neuron or layer whole from one parent, its donor. A rare crossover mostly copies the first
// parent.
enum class Crossover { kBlend, kPerWeight, kPerNeuron, kPerLayer, kRare };

// What Python calls each of them, in the same order.
constexpr std::string_view kCrossoverNames[] = {"blend", "weight", "neuron", "layer", "rare"};

Crossover parse_crossover(std::string_view name);

// A neuron is a unit's incoming weights and its bias, or a word's row of the tail. Returns the same
// number for all the genes of one neuron: the index of its bias, or of the row's first gene.
NW_INLINE int neuron_of(int gene) {
  if (gene < Encoder0::kEnd) return Encoder0::bias_beside(gene);
  if (gene < Encoder1::kEnd) return Encoder1::bias_beside(gene);
  if (gene < Trunk0::kEnd) return Trunk0::bias_beside(gene);
  if (gene < Trunk1::kEnd) return Trunk1::bias_beside(gene);
  if (gene < Trunk2::kEnd) return Trunk2::bias_beside(gene);
  return gene - (gene - kNetworkSize) % kTailSize;
}

// Genes that get the same number here come from the same parent.
NW_INLINE int unit_of(int gene, Crossover crossover) {
  if (crossover == Crossover::kPerWeight) return gene;
  if (crossover == Crossover::kPerNeuron) return neuron_of(gene);
  return segment_of(gene);
}

class Heredity {
 public:
  NW_INLINE explicit Heredity(const NoiseStream& noise) : keys_(noise.group(kBeyondAnyGenome)) {}

  // Which of the parents gives a gene. Each is equally likely, except in a rare crossover.
  NW_INLINE int donor(int gene, Crossover crossover, int parents) const {
    if (crossover == Crossover::kRare) return rare_swaps(gene) % parents;
    const int unit = unit_of(gene, crossover);
    // floor(random / 2^32 * parents), in integers.
    return int(uint64_t{draw(unit, keys_[0], keys_[1])} * uint32_t(parents) >> 32);
  }

  // A gene mutates with the chance `weight_share`. In the tail its whole row must be drawn too,
  // which has the chance `tail_share`.
  NW_INLINE bool mutates(int gene, float tail_share, float weight_share) const {
    return (gene < kNetworkSize || happens(neuron_of(gene), tail_share)) &&
           (weight_share == 1 || happens(~gene, weight_share));  // no row has that number
  }

 private:
  static constexpr uint32_t kBeyondAnyGenome = 0xffffffff;

  // A swap passes a whole unit on to the next parent. The units are the three parts (encoder, trunk
  // and tail), the layers and the neurons, and no two of them have the same number.
  NW_INLINE int rare_swaps(int gene) const {
    constexpr float kPartChance = 0.02f, kLayerChance = 0.01f, kNeuronChance = 4e-5f;
    const auto swaps = [&](int unit, float chance) {
      return int(float(draw(unit, keys_[0], keys_[1])) * 0x1p-32f < chance);
    };
    const int part = (gene >= Encoder1::kEnd) + (gene >= kNetworkSize);
    return swaps(~part, kPartChance) + swaps(neuron_of(gene), kNeuronChance) +
           (gene < kNetworkSize ? swaps(segment_of(gene), kLayerChance) : 0);
  }

  NW_INLINE bool happens(int unit, float chance) const {
    return float(draw(unit, keys_[2], keys_[3]) >> 8) * 0x1p-24f < chance;
  }

  // 32 random bits, from a hash. Running Philox for each gene would cost more than the noise does.
  NW_INLINE static uint32_t draw(int unit, uint32_t first_key, uint32_t second_key) {
    return scramble(scramble(uint32_t(unit) + first_key) ^ second_key);
  }

  NW_INLINE static uint32_t scramble(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x85ebca6b;  // MurmurHash3's multipliers
    bits = (bits ^ bits >> 13) * 0xc2b2ae35;
    return bits ^ bits >> 16;
  }

  RandomBits keys_;
};

}  // namespace neurowordle
