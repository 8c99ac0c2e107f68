// The one interface to evaluate and breed genomes, on either device.
#pragma once

#include <deque>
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

  // The rest let the host run a generation ahead of a GPU. Any call above that evaluates or changes
  // genomes drops what is under way.

  // Queues an evaluation, behind at most one other.
  void start(const Evaluation& request);
  // Waits for the earliest one.
  std::vector<GenomeResult> finish();
  // Queues a plan whose parents are ranks, from 0, in the latest one. Each island's ranks follow
  // those of the island before.
  void breed_by_rank(const BreedingPlan& plan, const Grading& grading);
  // Queues a trial step of AdamW, along the gradient of the latest one's mirrored pairs, and then a
  // plan. Its only parent is a spare slot, which gets the step's centre. If descend() is then asked
  // for exactly this step, it adopts the trial and drops nothing.
  void breed_after_step(const BreedingPlan& plan, const Grading& grading, const AdamWStep& step);
  // Whether an evaluation is under way, and no trial step awaits its adoption.
  bool is_ahead();
  // The slot that held each rank, for the latest plan by rank.
  std::vector<int32_t> ranking();

 private:
  struct Started {
    std::vector<int32_t> genomes;
    int games;
    int tray;
  };

  struct TrialStep {
    std::vector<int32_t> genomes;
    AdamWStep step;
    int centre;
  };

  void drop_what_is_under_way();
  bool is_trial(std::span<const int32_t> slots, std::span<const float> weights,
                const AdamWStep& step);
  // Gives the genomes of the latest evaluation, which the plan will follow.
  const std::vector<int32_t>& check_ahead(const BreedingPlan& plan, const Grading& grading) const;
  void complete(GenomeResult& result, int slot, int games) const;
  void check_apart(std::span<const int32_t> children, std::span<const int32_t> parents) const;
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
  std::deque<Started> started_;
  std::optional<TrialStep> trial_;
  size_t ranked_ = 0;  // genomes in the latest ranking
  std::mutex mutex_;
};

}  // namespace neurowordle
