#pragma once

#include "population/breeding.hpp"
#include "population/cuda/genes.cuh"

namespace neurowordle::cuda {

// A BreedingPlan whose arrays lie on the device.
struct SentPlan : BreedingSettings {
  int litter_count;
  const int32_t *litters, *children, *parents;
  const float* weights;
  const uint32_t* noise_streams;
  const float* noise_scales;
};

SentPlan send(const BreedingPlan& plan, ExpressParcel& parcel, const Stream& stream);

void breed(const SentPlan& plan, Slots genomes, const Stream& stream);

}  // namespace neurowordle::cuda
