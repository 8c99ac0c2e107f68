#pragma once

#include "population/cuda/forward.cuh"
#include "population/cuda/score.cuh"
#include "population/cuda/workspace.cuh"

namespace neurowordle::cuda {

// Splits an evaluation into passes that fit a budget of memory, and runs one after another.
class Evaluator {
 public:
  Evaluator(const PopulationSpec& spec, Slots genomes, int multiprocessors, const Stream& stream);

  // The most that an evaluation holds on the device, beside the genomes.
  static size_t workspace_bytes(int genomes, int games, int action_count, bool shares_tail);

  // Starts after what is queued on the stream, and returns when the results are in.
  void evaluate(const Evaluation& request, const CourseTable& courses, const Outputs& outputs);

 private:
  Pass prepare(const Evaluation& request, const CourseTable& courses, int first, int count);
  void run(const Pass& pass) const;

  const PopulationSpec& spec_;
  const Stream& stream_;
  const Forward forward_;
  const Scorer scorer_;
  Forecast forecast_;
  Parcel vocabulary_, request_;
  const Word* action_words_;
  DeviceBuffer<SharedTile> embeddings_;  // the shared one, or those of a pass's genomes
  DeviceBuffer<PatternCounts> opener_splits_;
  Pass population_{};  // the part that is the same in every pass
  Workspace workspace_;
};

}  // namespace neurowordle::cuda
