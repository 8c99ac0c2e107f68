#pragma once

#include "common/cuda/graph.cuh"
#include "population/cuda/forward.cuh"
#include "population/cuda/score.cuh"
#include "population/cuda/workspace.cuh"

namespace neurowordle::cuda {

// Splits an evaluation into passes that fit a budget of memory, and runs some of them side by side.
class Evaluator {
 public:
  Evaluator(const PopulationSpec& spec, Slots genomes, int multiprocessors, const Stream& stream);

  // The most that an evaluation holds on the device, beside the genomes.
  static size_t workspace_bytes(int genomes, int games, int action_count, bool shares_tail);

  // Queues an evaluation after what is on the stream. It waits only for the records and figures
  // that `outputs` has room for. The results go to the tray whose number it returns.
  int start(const Evaluation& request, const CourseTable& courses, const Outputs& outputs);
  void finish(int tray, std::span<GenomeResult> results);

  // Those of the latest evaluation, on the device.
  const GenomeResult* results() const { return results_.data(); }

 private:
  // Passes that run side by side each have a lane: a stream, or a chain of a graph. Those of all
  // six lanes are a crowd.
  static constexpr int kMostLanes = 6;

  struct Tray {
    HostBuffer<GenomeResult> results;
    Event is_full;
    int shaped_games;  // of each genome, or 0 if there was no shaping
  };

  int lanes_for(int genomes, size_t bytes_each) const;
  Pass send(const Evaluation& request, const CourseTable& courses, int first, int count);
  static Pass part_of(Pass pass, int first, int count);
  void add_to_streams(std::span<const Pass> passes) const;
  void add_to_graph(std::span<const Pass> passes, cudaGraph_t graph) const;
  void add_to_queues(std::span<const Pass> passes, std::span<const Queue* const> queues) const;
  void add_level(const Pass& pass, int depth, const Queue& queue) const;

  const PopulationSpec& spec_;
  const int multiprocessors_;
  const Stream& stream_;
  const Forward forward_;
  const Scorer scorer_;
  Parcel vocabulary_;
  const Word* action_words_;
  DeviceBuffer<SharedTile> shared_embedding_, own_embeddings_;
  DeviceBuffer<PatternCounts> opener_splits_;
  Pass population_{};  // the part that is the same in every pass
  DeviceBuffer<GenomeResult> results_;
  Tray trays_[kMostStarted];
  // A graph holds the addresses of a tray and of one of the request's two buffers. Both alternate
  // with every evaluation that is not split, so one kind of request needs two graphs and not four.
  int latest_tray_ = 0;
  Forecast forecast_;
  ExpressParcel request_;
  Workspace workspace_;
  Stream side_streams_[kMostLanes - 1];       // the first lane uses the evaluator's own
  GraphCache<std::vector<Pass>, 16> graphs_;  // for a caller whose requests take turns
};

}  // namespace neurowordle::cuda
