#pragma once

#include "population/cuda/pass.cuh"

namespace neurowordle::cuda {

// The memory that passes grow their trees in, sized for the worst case: no two games share a board.
class Workspace {
 public:
  static size_t bytes_per_genome(int games, int levels, bool is_plain);

  // The part of that which only batches of few games use, at its largest for up to so many.
  static size_t bytes_of_trunk_sums(int games);

  // Gives each of some passes, which differ only in their genomes, its own part of the memory.
  void attach(std::span<Pass> passes, const Evaluation& request, bool keeps_records);

 private:
  DeviceBuffer<Node> nodes_;
  DeviceBuffer<StoredRow> encodings_, policies_;
  DeviceBuffer<Choice> choices_;
  DeviceBuffer<Branches> branches_;
  DeviceBuffer<Span> spans_;
  DeviceBuffer<Game> games_;
  DeviceBuffer<Query> queries_;
  DeviceBuffer<TrunkSums> trunk_sums_;
  DeviceBuffer<Bundle> bundles_;
  DeviceBuffer<int32_t> bundle_counts_;
  DeviceBuffer<GameRecord> records_;
  DeviceBuffer<TurnFigures> by_turn_;
  DeviceBuffer<unsigned long long> board_keys_;
  DeviceBuffer<uint32_t> board_marks_;
};

}  // namespace neurowordle::cuda
