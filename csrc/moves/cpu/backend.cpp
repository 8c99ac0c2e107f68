#include "common/parallel.hpp"
#include "common/require.hpp"
#include "common/simd.hpp"
#include "moves/cpu/step.hpp"
#include "moves/cpu/trial.hpp"

namespace neurowordle::moves {
namespace cpu {
namespace {

Tables tables_of(const Spec& spec, const Lists& lists) {
  const Vocabulary& words = spec.vocabulary;
  return {words.answers.data(),
          lists.words.data(),
          words.answer_actions.data(),
          {lists.answer_statements.data(), int(words.answers.size())},
          {words.statements.data(), int(words.actions.size())},
          lists.opener_splits.data(),
          spec.mask};
}

// One thread holds a whole trial or steps a whole layer, so no result depends on their number.
class CpuBackend final : public Backend {
 public:
  CpuBackend(const Spec& spec, const Lists& lists, int threads, const Kernels& kernels)
      : kernels_(kernels),
        tables_(tables_of(spec, lists)),
        mutants_(spec.mutants),
        ledger_(spec.boards),
        outcomes_(size_t(spec.boards) * spec.mutants),
        trials_(std::min(threads, spec.boards),
                Trial({kernels, tables_, packed_, embedding_, ledger_, mutants_})) {
    embedding_.assign(spec.embedding(), kernels);
  }

  void write(const State& state) override { state_ = state; }
  State read() override { return state_; }
  std::vector<Outcome> outcomes() override { return outcomes_; }

  void try_moves(std::span<const Game> games, const TrialSettings& settings,
                 std::span<int32_t> moves) override {
    packed_.assign(state_.centre, kernels_);
    parallel_for(int(games.size()), int(trials_.size()), [&](int board, int worker) {
      Outcome* outcomes = &outcomes_[size_t(board) * mutants_];
      trials_[worker].hold(board, games[board], settings, outcomes);
      moves[board] = outcomes[0].move;
    });
  }

  void step(const StepSettings& settings) override {
    constexpr int kLargestFirst[] = {kTrunk0, kTrunk1, kEncoder0, kEncoder1, kTrunk2};
    parallel_for(kLayerCount, int(trials_.size()), [&](int index, int) {
      step_layer(kernels_, ledger_, settings, kLargestFirst[index], state_);
    });
  }

 private:
  const Kernels& kernels_;
  Tables tables_;
  int mutants_;
  State state_;
  PackedCentre packed_;
  neurowordle::cpu::PackedEmbedding embedding_;
  Ledger ledger_;
  std::vector<Outcome> outcomes_;
  std::vector<Trial> trials_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<Backend> make_cpu_backend(const Spec& spec, const Lists& lists, int threads,
                                          const std::string& simd) {
  using namespace neurowordle::cpu;
  require(threads > 0, "there must be at least one thread");
  return std::make_unique<cpu::CpuBackend>(spec, lists, threads, NW_KERNELS_OF_LEVEL(simd));
}

}  // namespace neurowordle::moves
