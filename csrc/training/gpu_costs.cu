// What each action costs on each board.
//
// Shapes: [boards] lists of candidates and [answers, actions] patterns give [boards, actions]
// costs. Threads: blockIdx.x is the board, and blockIdx.y a run of 512 actions. A thread takes one
// action
//   at a time, and sorts the board's candidates into buckets by pattern.
// Shared memory: 30 KB, for each thread's 243 bucket sizes.
#include "common/cuda/runtime.cuh"
#include "training/gpu_costs.hpp"

namespace neurowordle::training {
namespace {

constexpr int kThreads = 64, kActionsPerBlock = 512;

struct Tables {
  const Word* actions;
  const uint8_t* patterns;
  int action_count, answer_count, width;
  Mask mask;
};

__global__ void __launch_bounds__(kThreads)
    cost_kernel(const Tables tables, const Question* questions, const uint16_t* all_candidates,
                const int64_t* all_steps, float* costs) {
  __shared__ uint16_t bucket_sizes[kPatternCount][kThreads];
  const Question& question = questions[blockIdx.x];
  const int count = question.candidate_count;
  const uint16_t* candidates = all_candidates + question.first_candidate;
  const int64_t* steps = all_steps + question.board.turn_count * tables.answer_count;

  const int first = blockIdx.y * kActionsPerBlock;
  const int end = min(first + kActionsPerBlock, tables.action_count);
  for (int action = first + threadIdx.x; action < end; action += kThreads) {
    const auto tiles = [&](int i) {
      return Tiles{tables.patterns[size_t(candidates[i]) * tables.width + action]};
    };
    for (int i = 0; i < count; ++i) bucket_sizes[tiles(i).pattern][threadIdx.x] = 0;
    int64_t units = 0;
    for (int i = 0; i < count; ++i) {
      const Tiles shown = tiles(i);
      if (!shown.all_green()) units += steps[bucket_sizes[shown.pattern][threadIdx.x]++];
    }
    const bool allowed = is_allowed(tables.actions[action], question.board, tables.mask);
    costs[size_t(blockIdx.x) * tables.action_count + action] =
        allowed ? cost_of(units, count) : INFINITY;
  }
}

class CudaCosts final : public GpuCosts {
 public:
  CudaCosts(std::span<const Word> actions, std::span<const uint8_t> patterns, int width, Mask mask)
      : tables_{actions_.assign(actions, stream_),
                patterns_.assign(patterns, stream_),
                int(actions.size()),
                int(patterns.size() / width),
                width,
                mask} {}

  void write(std::span<const Question> questions, std::span<const uint16_t> candidates,
             std::span<const int64_t> steps, float* costs) override {
    cuda::await_producer(costs);
    const auto [sent_questions, sent_candidates, sent_steps] =
        parcel_.send(stream_, questions, candidates, steps);
    const dim3 blocks(unsigned(questions.size()), ceil_div(tables_.action_count, kActionsPerBlock));
    stream_.launch(cost_kernel, {blocks, kThreads}, tables_, sent_questions, sent_candidates,
                   sent_steps, costs);
    stream_.wait();
  }

 private:
  cuda::Stream stream_;
  cuda::DeviceBuffer<Word> actions_;
  cuda::DeviceBuffer<uint8_t> patterns_;
  const Tables tables_;
  cuda::Parcel parcel_;
};

}  // namespace

std::unique_ptr<GpuCosts> make_gpu_costs(std::span<const Word> actions,
                                         std::span<const uint8_t> patterns, int width, Mask mask) {
  cuda::require_gpu();
  return std::make_unique<CudaCosts>(actions, patterns, width, mask);
}

}  // namespace neurowordle::training
