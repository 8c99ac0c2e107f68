// The source of forward.cu's TileRing: for each of a block's bundles, the weights of its genome.
#pragma once

#include "model/model_input.hpp"
#include "population/cuda/forward.cuh"
#include "population/cuda/tile_ring.cuh"

namespace neurowordle::cuda {

// The pairs of tiles in the order that the kernel uses them. A wide pair is 64 inputs by 128
// outputs, and a tall one 128 by 64.
struct Schedule {
  // Where a pair lies, for the copy engine and for the threads.
  struct Entry {
    int32_t map, row, column, second_row, second_column;
    uint32_t first_gene, bytes_to_second, bytes_per_row;
  };

  static constexpr int kLongest = 19;  // at the last depth
  Entry entries[kLongest];
  int count = 0;

  // The turn slots before `first_slot` are left out.
  Schedule(int depth, int first_slot) {
    // The rows that follow a layer's inputs, or the virgin flag, are multiplied by zeros.
    if (depth > 0) {
      add_wide<Encoder0>(WeightMaps::kEncoder0, 0, ceil_div(Encoder0::kInputs, kTile), 0);
      add_tall<Encoder1>(WeightMaps::kEncoder1);
    }
    for (const int column : {2 * kTile, 0}) {
      if (depth == 0) add_wide<Trunk0>(WeightMaps::kVirginRow, kVirginInput, 1, column);
      add_wide<Trunk0>(WeightMaps::kTrunk0, first_input_of_slot(first_slot), depth - first_slot,
                       column);
    }
    add_wide<Trunk1>(WeightMaps::kTrunk1, 0, Trunk1::kInputs / kTile, 0);
    add_tall<Trunk2>(WeightMaps::kTrunk2);
  }

  template <typename Layer>
  void add_wide(int map, int first_row, int pairs, int column) {
    for (int row = first_row; row < first_row + pairs * kTile; row += kTile) {
      add<Layer>(map, row, column, row, column + kTile);
    }
  }

  template <typename Layer>
  void add_tall(int map) {
    add<Layer>(map, 0, 0, kTile, 0);
  }

  template <typename Layer>
  void add(int map, int row, int column, int second_row, int second_column) {
    constexpr uint32_t kBytes = sizeof(Half);
    const uint32_t first = Layer::row(row) + column;
    const uint32_t second = Layer::row(second_row) + second_column;
    entries[count++] = {map,
                        row,
                        column,
                        second_row,
                        second_column,
                        first,
                        (second - first) * kBytes,
                        Layer::kOutputs * kBytes};
  }
};

// The bundles of one block: every gridDim.x-th of a level's.
class BundleQueue {
 public:
  __device__ BundleQueue(const Pass& pass, int depth)
      : bundles_(pass.bundles), count_(uniform(pass.bundle_counts[depth])), depth_(depth) {}

  __device__ int count() const { return count_; }
  __device__ bool has(int place) const { return place < count_; }

  // Levels take the genomes in turns from either end, so each starts on weights that are cached.
  __device__ const Bundle& at(int place) const {
    return bundles_[depth_ % 2 == 0 ? count_ - 1 - place : place];
  }

 private:
  const Bundle* bundles_;
  int count_, depth_;
};

class WeightSource {
 public:
  __device__ WeightSource(const Pass& pass, const BundleQueue& queue, const Schedule& schedule,
                          const WeightMaps& maps)
      : pass_(pass), queue_(queue), schedule_(schedule), maps_(maps) {
    slot_ = slot_at(place_);
  }

  __device__ bool has_more() const { return queue_.has(place_); }

  template <typename Stage>
  __device__ void fetch(const Stage& delivery) const {
    const Schedule::Entry& entry = schedule_.entries[step_];
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    // In a crowd, the weights would push out of the cache what other passes are about to read. But
    // where many genomes have a second bundle, they must stay until that has read them too.
    const bool is_read_once = 4 * queue_.count() <= 5 * pass_.genome_count;
    const auto eviction = pass_.is_in_crowd && is_read_once ? Eviction::kFirst : Eviction::kNormal;
    delivery.copy(0, maps_.maps[entry.map], slot_, entry.row, entry.column, eviction);
    delivery.copy(1, maps_.maps[entry.map], slot_, entry.second_row, entry.second_column, eviction);
#else
    delivery.copy(pass_.genome_in(slot_) + entry.first_gene, entry.bytes_to_second,
                  entry.bytes_per_row);
#endif
  }

  __device__ void advance() {
    if (++step_ < schedule_.count) return;
    step_ = 0;
    place_ += gridDim.x;
    slot_ = slot_at(place_);
  }

 private:
  __device__ int slot_at(int place) const {
    return queue_.has(place) ? uniform(queue_.at(place).slot) : 0;
  }

  const Pass& pass_;
  const BundleQueue queue_;
  const Schedule& schedule_;
  const WeightMaps& maps_;
  int place_ = blockIdx.x, step_ = 0, slot_;
};

}  // namespace neurowordle::cuda
