// CUDA graphs. Starting one costs the host as much as a few launches, however many it holds.
//
// They are built node by node, and not captured from streams: while a capture lasts, no thread of
// the process may wait for the whole device, and other libraries do.
#pragma once

#include "common/cuda/runtime.cuh"

namespace neurowordle::cuda {

using GraphHandle = std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)>;
using ProgramHandle = std::unique_ptr<CUgraphExec_st, decltype(&cudaGraphExecDestroy)>;

// Kernels in a graph that run one after another, and beside those of its other chains.
class Chain final : public Queue {
 public:
  explicit Chain(cudaGraph_t graph) : graph_(graph) {}

 private:
  void add(const Launch& launch) const override {
    const Grid& grid = launch.grid;
    const cudaKernelNodeParams kernel{const_cast<void*>(launch.kernel), grid.blocks,
                                      dim3(grid.threads), unsigned(grid.shared_bytes),
                                      launch.arguments};
    cudaGraphNode_t node;
    check(cudaGraphAddKernelNode(&node, graph_, nullptr, 0, &kernel));
    if (last_) link(last_, node, launch.is_early);
    last_ = node;
  }

  // Graphs can start a kernel early from CUDA 12.3 on, in both the toolkit and the driver.
  void link(cudaGraphNode_t from, cudaGraphNode_t to, [[maybe_unused]] bool is_early) const {
#if CUDART_VERSION >= 12030
    const cudaGraphEdgeData early{.from_port = cudaGraphKernelNodePortProgrammatic,
                                  .to_port = 0,
                                  .type = cudaGraphDependencyTypeProgrammatic};
#endif
#if CUDART_VERSION >= 13000
    check(cudaGraphAddDependencies(graph_, &from, &to, is_early ? &early : nullptr, 1));
#else
#if CUDART_VERSION >= 12030
    int driver;
    check(cudaDriverGetVersion(&driver));
    if (is_early && driver >= 12030) {
      return check(cudaGraphAddDependencies_v2(graph_, &from, &to, &early, 1));
    }
#endif
    check(cudaGraphAddDependencies(graph_, &from, &to, 1));
#endif
  }

  cudaGraph_t graph_;
  mutable cudaGraphNode_t last_ = nullptr;
};

// The graphs of work that recurs with the same arguments. A key gets its graph when it comes for
// the second time.
template <typename Key, int Size>
class GraphCache {
 public:
  // Returns false, and queues nothing, if the key is new. build(graph) adds the chains, which must
  // follow from the key alone.
  template <typename Build>
  bool try_launch(const Key& key, const Stream& stream, const Build& build) {
    Entry* entry = std::ranges::find(entries_, key, &Entry::key);
    if (entry == std::end(entries_)) {
      entries_[oldest_].key = key;
      entries_[oldest_].is_built = false;
      oldest_ = (oldest_ + 1) % Size;
      return false;
    }
    if (!entry->is_built) {
      cudaGraph_t graph;
      check(cudaGraphCreate(&graph, 0));
      const GraphHandle owner(graph, cudaGraphDestroy);
      build(graph);
      entry->take(graph);
    }
    check(cudaGraphLaunch(entry->program.get(), stream));
    return true;
  }

 private:
  struct Entry {
    Key key;
    bool is_built = false;  // or else the program, if any, is that of an earlier key
    ProgramHandle program{nullptr, cudaGraphExecDestroy};

    // Making a program takes milliseconds, so an old one of the same shape is updated instead.
    void take(cudaGraph_t graph) {
      cudaGraphExecUpdateResultInfo outcome;
      if (!program || cudaGraphExecUpdate(program.get(), graph, &outcome) != cudaSuccess) {
        cudaGetLastError();  // a refused update is no error here
        cudaGraphExec_t made;
        check(cudaGraphInstantiate(&made, graph));
        program.reset(made);
      }
      is_built = true;
    }
  };

  Entry entries_[Size];
  int oldest_ = 0;
};

}  // namespace neurowordle::cuda
