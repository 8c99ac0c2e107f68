// The one interface to evaluate and breed genomes, on either device.
#pragma once

#include <mutex>
#include <string>

#include "population/backend.hpp"

namespace neurowordle {

struct Device {
  bool cuda = false;
  int threads = 1;   // on the CPU
  std::string simd;  // on the CPU: one of simd_levels(), or empty for the best
};

// Numbered slots that hold genomes on a device. All start as zeros. Bad arguments raise InputError
// before anything changes, and calls from several threads take turns.
class Population {
 public:
  Population(PopulationSpec spec, const Device& device);

  const PopulationSpec& spec() const { return spec_; }

  // `genomes` is [slots, genome_size], in the flat layout.
  void write(std::span<const int32_t> slots, std::span<const Half> genomes);
  void write(std::span<const int32_t> slots, const DeviceArray& genomes);
  void read(std::span<const int32_t> slots, std::span<Half> genomes);

  // Whether all of each genome's weights are.
  std::vector<uint8_t> finite(std::span<const int32_t> slots);

  void breed(const BreedingPlan& plan);

  // The weighted sum of some genomes, in fp32.
  std::vector<float> combine(std::span<const int32_t> slots, std::span<const float> weights);

  // AdamW's state, with a value for each gene. It must be written before the other two are used.
  void write_moments(std::span<const Moments> moments);
  std::vector<Moments> read_moments();
  // One step, whose gradient is what combine() would give. The slot `centre` gets the new centre.
  void descend(int centre, std::span<const int32_t> slots, std::span<const float> weights,
               const AdamWStep& step);

  // A genome's result does not depend on the others. `games` is [genomes, games], or empty.
  void evaluate(const Evaluation& request, std::span<GenomeResult> results,
                std::span<GameRecord> games = {}, std::span<TurnFigures> by_turn = {});

 private:
  void check_slots(std::span<const int32_t> slots) const;
  void check_distinct(std::span<const int32_t> slots) const;
  void check_finite(std::span<const int32_t> parents) const;
  void check_sum(std::span<const int32_t> slots, std::span<const float> weights) const;
  void check(const BreedingPlan& plan) const;
  void check(const Evaluation& request) const;

  const PopulationSpec spec_;
  std::unique_ptr<Backend> backend_;
  // Of each slot's weights. Breeding saturates, so only write() clears it.
  std::vector<uint8_t> finite_;
  bool has_moments_ = false;
  std::mutex mutex_;
};

}  // namespace neurowordle
