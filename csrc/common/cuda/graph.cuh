#pragma once

#include "common/cuda/runtime.cuh"

namespace neurowordle::cuda {

// Launches that recur with the same arguments, as CUDA graphs. Starting a graph costs the host as
// much as a few launches, however many it holds.
template <typename Key, int Size>
class GraphCache {
 public:
  // Has the effect of queue(). That must only launch kernels that follow from the key alone, on
  // this stream and on others that fork from it and join it again. A key gets its graph when it
  // comes for the second time.
  template <typename Queue>
  void launch(const Key& key, const Stream& stream, const Queue& queue) {
    Entry* entry = std::ranges::find(entries_, key, &Entry::key);
    if (entry == std::end(entries_)) {
      entries_[oldest_].key = key;
      entries_[oldest_].is_recorded = false;
      oldest_ = (oldest_ + 1) % Size;
      return queue();
    }
    if (!entry->is_recorded) entry->take(capture(stream, queue));
    check(cudaGraphLaunch(entry->program.get(), stream));
  }

 private:
  struct Destroy {
    void operator()(cudaGraph_t graph) const { cudaGraphDestroy(graph); }
    void operator()(cudaGraphExec_t program) const { cudaGraphExecDestroy(program); }
  };
  using Graph = std::unique_ptr<CUgraph_st, Destroy>;

  struct Entry {
    Key key;
    bool is_recorded = false;  // or else the program, if any, is that of an earlier key
    std::unique_ptr<CUgraphExec_st, Destroy> program;

    // Making a program takes milliseconds, so an old one of the same shape is updated instead.
    void take(const Graph& graph) {
      cudaGraphExecUpdateResultInfo outcome;
      if (!program || cudaGraphExecUpdate(program.get(), graph.get(), &outcome) != cudaSuccess) {
        cudaGetLastError();  // a refused update is no error here
        cudaGraphExec_t made;
        check(cudaGraphInstantiate(&made, graph.get()));
        program.reset(made);
      }
      is_recorded = true;
    }
  };

  template <typename Queue>
  static Graph capture(const Stream& stream, const Queue& queue) {
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    try {
      queue();
    } catch (...) {
      cudaStreamEndCapture(stream, &graph);  // or the stream would stay unusable
      const Graph unwanted(graph);
      throw;
    }
    check(cudaStreamEndCapture(stream, &graph));
    return Graph(graph);
  }

  Entry entries_[Size];
  int oldest_ = 0;
};

}  // namespace neurowordle::cuda
