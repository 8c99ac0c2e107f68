// What a device must do for a Population. Every argument has been checked by then.
#pragma once

#include <memory>

#include "population/adamw.hpp"
#include "population/breeding.hpp"
#include "population/course_table.hpp"
#include "population/grading.hpp"

namespace neurowordle {

struct PopulationSpec {
  Vocabulary vocabulary;
  std::vector<Half> shared_tail;  // [actions, kTailSize], or empty if each genome has its own
  int size;                       // slots

  int action_count() const { return int(vocabulary.actions.size()); }
  bool shares_tail() const { return !shared_tail.empty(); }
  int genome_size() const {
    return kNetworkSize + (shares_tail() ? 0 : action_count() * kTailSize);
  }

  // Slots are padded, so that kernels work in whole aligned vectors.
  static constexpr int kSlotAlignment = 512;
  size_t slot_size() const { return round_up(genome_size(), kSlotAlignment); }
};

// [genomes, genome_size] values that another library holds on the GPU.
struct DeviceArray {
  const void* values;
  bool is_fp32;  // or else fp16
};

// How many evaluations may have been started and not finished.
constexpr int kMostStarted = 2;

class Backend {
 public:
  virtual ~Backend() = default;

  virtual void write(int slot, const Half* genome) = 0;
  virtual void read(int slot, Half* genome) = 0;
  // Returns, for each genome, whether a value is not finite.
  virtual std::vector<int32_t> write(std::span<const int32_t> slots,
                                     const DeviceArray& genomes) = 0;
  virtual void breed(const BreedingPlan& plan) = 0;
  virtual void combine(std::span<const int32_t> slots, std::span<const float> weights,
                       std::span<float> sums) = 0;

  virtual void write_moments(std::span<const Moments> moments) = 0;
  virtual void read_moments(std::span<Moments> moments) = 0;
  virtual void descend(int centre, std::span<const int32_t> slots, std::span<const float> weights,
                       const AdamWStep& step) = 0;

  virtual void evaluate(const Evaluation& request, const CourseTable& courses,
                        const Outputs& outputs) = 0;

  // An evaluation in two steps. Its results wait in the tray whose number start() returns.
  virtual int start(const Evaluation& request, const CourseTable& courses) = 0;
  virtual void finish(int tray, std::span<GenomeResult> results) = 0;
  // The plan's parents are ranks among `genomes`, those of the evaluation that was started last.
  virtual void breed_by_rank(const BreedingPlan& plan, const Grading& grading,
                             std::span<const int32_t> genomes) = 0;
  virtual void read_ranking(std::span<int32_t> slots) = 0;
  // The same `genomes` give a trial step of AdamW, whose centre is the plan's one parent. The
  // moments stay as they are, unless the step is then adopted.
  virtual void breed_after_step(const BreedingPlan& plan, const Grading& grading,
                                std::span<const int32_t> genomes, const AdamWStep& step) = 0;
  virtual void read_weights(std::span<float> weights) = 0;
  virtual void adopt_step(int trial_centre, int centre) = 0;
};

}  // namespace neurowordle
