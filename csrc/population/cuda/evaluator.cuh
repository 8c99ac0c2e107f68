#pragma once

#include "population/cuda/forward.cuh"
#include "population/cuda/score.cuh"
#include "population/cuda/workspace.cuh"

namespace neurowordle::cuda {

// Splits an evaluation into passes that fit a budget of memory, and runs one or two at a time.
class Evaluator {
 public:
  Evaluator(const PopulationSpec& spec, Slots genomes, int multiprocessors, const Stream& stream);

  // The most that an evaluation holds on the device, beside the genomes.
  static size_t workspace_bytes(int genomes, int games, int action_count, bool shares_tail);

  // Starts after what is queued on the stream, and returns when the results are in.
  void evaluate(const Evaluation& request, const CourseTable& courses, const Outputs& outputs);

 private:
  // What one pass needs. Two can run side by side, so that the kernels of one that wait for memory
  // meet those of the other that compute.
  struct Lane {
    const Stream& stream;
    Parcel request;
    DeviceBuffer<SharedTile> embeddings;  // of genomes with tails of their own
    Workspace workspace;
    Pass pass;
  };

  void prepare(Lane& lane, const Evaluation& request, const CourseTable& courses, int first,
               int count) const;
  void queue_level(const Lane& lane, int depth) const;

  const PopulationSpec& spec_;
  const int multiprocessors_;
  const Stream& stream_;
  const Forward forward_;
  const Scorer scorer_;
  Forecast forecast_;
  Parcel vocabulary_;
  const Word* action_words_;
  DeviceBuffer<SharedTile> shared_embedding_;
  DeviceBuffer<PatternCounts> opener_splits_;
  Pass population_{};  // the part that is the same in every pass
  Stream second_stream_;
  Lane lanes_[2] = {{stream_}, {second_stream_}};
};

}  // namespace neurowordle::cuda
