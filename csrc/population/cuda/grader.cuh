#pragma once

#include "common/cuda/runtime.cuh"
#include "population/grading.hpp"

namespace neurowordle::cuda {

// Grades an evaluation's genomes where their results lie, so that breeding need not wait for the
// host. Pointers are to the device's memory, and are good until the next call.
class Grader {
 public:
  // Ranks the genomes in `slots`, and returns the slot that holds each of `count` ranks.
  const int32_t* rank(const Grading& grading, const GenomeResult* results,
                      std::span<const int32_t> slots, const int32_t* ranks, int count,
                      const Stream& stream);

  struct Gradient {
    const int32_t* slots;
    const float* weights;
  };

  // Weighs the genomes in `slots`, which are mirrored pairs.
  Gradient weigh(const Grading& grading, const GenomeResult* results,
                 std::span<const int32_t> slots, const Stream& stream);

  // These wait for the latest call's work: the slot at every rank, or the weight of every genome.
  void read_ranking(std::span<int32_t> slots) const;
  void read_weights(std::span<float> weights) const;

 private:
  const double* grade(const Grading& grading, const GenomeResult* results, int count,
                      const Stream& stream);

  ExpressParcel parcel_;
  DeviceBuffer<double> fitness_;
  DeviceBuffer<int32_t> ranking_, chosen_;
  DeviceBuffer<float> weights_;
  HostBuffer<int32_t> ranking_on_host_;
  HostBuffer<float> weights_on_host_;
  Event is_done_;
};

}  // namespace neurowordle::cuda
