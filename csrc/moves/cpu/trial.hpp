// One thread's trials. All the mutants of a board go through each layer as one matrix.
#pragma once

#include "moves/cpu/ledger.hpp"
#include "moves/trial.hpp"
#include "population/cpu/score.hpp"

namespace neurowordle::moves::cpu {

using neurowordle::cpu::Kernels;

// The centre, rounded to fp16 and laid out for the kernels.
struct PackedCentre {
  void assign(std::span<const float> centre, const Kernels& kernels);

  std::vector<float> genes;
  std::array<Floats, kLayerCount> panels;  // the first layer has none, since its input is one-hot
  std::array<Floats, kTurnSlots> slot_panels;  // those of trunk.0, by turn slot
};

// What all the threads share.
struct Stage {
  const Kernels& kernels;
  const Tables& tables;
  const PackedCentre& centre;
  const neurowordle::cpu::PackedEmbedding& embedding;
  Ledger& ledger;
  int mutants;
};

class Trial {
 public:
  explicit Trial(const Stage& stage);

  // Writes an outcome for each mutant, and the board's rows of the ledger.
  void hold(int board, const Game& game, const TrialSettings& settings, Outcome* outcomes);

 private:
  void find_candidates();
  void draw_signs();
  void encode_turn(int slot, float* trunk_input);
  void run_mutants();
  void multiply(const float* input, int inputs, const Floats& panels, const float* start,
                int start_stride, int outputs, float* sums) const;
  void mutate(int layer, int use, const float* centre_input, float* sums);
  void choose_moves(int answer_action, Outcome* outcomes);
  Split split_by(int move) const;
  void give_credit(const Outcome* outcomes);

  Stage stage_;
  neurowordle::cpu::Scores scores_;

  const TrialSettings* settings_ = nullptr;
  int board_ = 0;
  Position position_;
  std::vector<Word> candidates_;  // the answers of the games that reach the board
  Terms terms_{};

  Floats signs_;                   // [pairs, kNeurons], each 1 or -1
  Vector<kNeurons> shifts_;        // by how much each neuron is mutated
  Floats wide_, middle_, narrow_;  // the mutants' activations, 256, 128 and 64 to a row
};

}  // namespace neurowordle::moves::cpu
