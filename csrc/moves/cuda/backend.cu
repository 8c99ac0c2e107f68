#include "moves/cuda/step.cuh"
#include "moves/cuda/trial.cuh"

namespace neurowordle::moves {
namespace cuda {
namespace {

std::vector<WeightTile> tiles_of(const OutputEmbedding& embedding) {
  std::vector<WeightTile> tiles(ceil_div(embedding.action_count, kTile));
  for (int action = 0; action < embedding.action_count; ++action) {
    for (int i = 0; i < kPolicySize; ++i) {
      tiles[action / kTile].at(i, action % kTile) = to_half(embedding.value(action, i));
    }
  }
  return tiles;
}

class CudaBackend final : public Backend {
 public:
  CudaBackend(const Spec& spec, const Lists& lists)
      : trials_{.mutants = spec.mutants, .ledger = {.boards = spec.boards}},
        centre_(stream_),
        inputs_(stream_, [&](int layer) { return rows_of(layer) * padded_inputs(layer); }),
        credits_(stream_, [&](int layer) { return rows_of(layer) * shape_of(layer).outputs; }) {
    const Vocabulary& words = spec.vocabulary;
    const std::vector<WeightTile> tiles = tiles_of(spec.embedding());
    const auto send = [&](const auto&... arrays) {
      return lists_.send(stream_, std::span(arrays)...);
    };
    const auto [answers, all_words, answer_actions, of_answers, of_actions, splits, embedding] =
        send(words.answers, lists.words, words.answer_actions, lists.answer_statements,
             words.statements, lists.opener_splits, tiles);
    trials_.tables = {answers,
                      all_words,
                      answer_actions,
                      {of_answers, int(words.answers.size())},
                      {of_actions, int(words.actions.size())},
                      splits,
                      spec.mask};
    trials_.centre = centre_.packed();
    trials_.embedding = embedding;
    trials_.ledger.inputs = inputs_.values;
    trials_.ledger.credits = credits_.values;
    trials_.outcomes = outcomes_.reserve(outcome_count());
    trials_.moves = moves_.reserve(spec.boards);
  }

  void write(const State& state) override { centre_.write(state); }
  State read() override { return centre_.read(); }

  void try_moves(std::span<const Game> games, const TrialSettings& settings,
                 std::span<int32_t> moves) override {
    trials_.games = games_.assign(games, stream_);
    trials_.settings = settings;
    hold(trials_, stream_);
    stream_.wait();
    std::copy_n(moves_.data(), moves.size(), moves.begin());
  }

  std::vector<Outcome> outcomes() override {
    std::vector<Outcome> outcomes(outcome_count());
    stream_.download(outcomes_.data(), outcomes.size(), outcomes.data());
    return outcomes;
  }

  // It returns at once, so the GPU steps while the host prepares the next games.
  void step(const StepSettings& settings) override { centre_.step(trials_.ledger, settings); }

 private:
  size_t rows_of(int layer) const { return trials_.ledger.padded_rows(layer); }
  size_t outcome_count() const { return size_t(trials_.ledger.boards) * trials_.mutants; }

  Stream stream_;
  Trials trials_;
  Centre centre_;
  Matrices inputs_, credits_;
  Parcel lists_;
  DeviceBuffer<Game> games_;
  DeviceBuffer<Outcome> outcomes_;
  HostBuffer<int32_t> moves_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Backend> make_cuda_backend(const Spec& spec, const Lists& lists) {
  neurowordle::cuda::require_gpu();
  return std::make_unique<cuda::CudaBackend>(spec, lists);
}

}  // namespace neurowordle::moves
