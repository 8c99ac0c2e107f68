// What other optimisers need: genomes from their own GPU arrays, fp32 sums of genomes, and
// steps of AdamW.
#pragma once

#include "population/backend.hpp"
#include "population/cuda/genes.cuh"

namespace neurowordle::cuda {

// Row i of `array` goes to slots[i], and sets `faulty[i]` if a value is not finite as a half.
void copy_in(const DeviceArray& array, int genome_size, const int32_t* slots, int count,
             Slots genomes, int32_t* faulty, const Stream& stream);

// `sums` takes a whole slot.
void combine(Slots genomes, const int32_t* slots, const float* weights, int count, float* sums,
             const Stream& stream);

// Moves the moments of so many genes, and rounds their centres into `centre`. `old` may be
// `moments`.
void descend(const AdamWStep& step, const float* gradient, int genes, const Moments* old,
             Moments* moments, Half* centre, const Stream& stream);

}  // namespace neurowordle::cuda
