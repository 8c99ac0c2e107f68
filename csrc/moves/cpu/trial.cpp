#include "moves/cpu/trial.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace neurowordle::moves::cpu {
namespace {

using neurowordle::cpu::kBatch;
using neurowordle::cpu::kRowGroup;

// Eight signs for each byte of random bits.
constexpr auto kSignsOfByte = [] {
  std::array<std::array<float, 8>, 256> signs{};
  for (int byte = 0; byte < 256; ++byte) {
    for (int bit = 0; bit < 8; ++bit) signs[byte][bit] = byte >> bit & 1 ? -1 : 1;
  }
  return signs;
}();

}  // namespace

void PackedCentre::assign(std::span<const float> centre, const Kernels& kernels) {
  std::vector<Half> halves(centre.size());
  genes.resize(centre.size());
  for (size_t gene = 0; gene < centre.size(); ++gene) {
    halves[gene] = to_half(centre[gene]);
    genes[gene] = to_float(halves[gene]);
  }
  const auto pack = [&](int first_gene, int inputs, int outputs, Floats& packed) {
    packed.resize(inputs * outputs);
    kernels.pack(&halves[first_gene], inputs, outputs, packed.data());
  };
  for (const int layer : {kEncoder1, kTrunk1, kTrunk2}) {
    const Shape shape = shape_of(layer);
    pack(shape.first_gene, shape.inputs - 1, shape.outputs, panels[layer]);
  }
  for (int slot = 0; slot < kTurnSlots; ++slot) {
    pack(Trunk0::row(first_input_of_slot(slot)), kEncodedTurnSize, Trunk0::kOutputs,
         slot_panels[slot]);
  }
}

Trial::Trial(const Stage& stage)
    : stage_(stage), scores_(stage.kernels), signs_(stage.mutants / 2 * kNeurons) {
  const int rows = round_up(stage.mutants, kRowGroup);
  wide_.resize(rows * Trunk0::kOutputs);
  middle_.resize(rows * Trunk1::kOutputs);
  narrow_.resize(rows * kPolicySize);
}

void Trial::hold(int board, const Game& game, const TrialSettings& settings, Outcome* outcomes) {
  settings_ = &settings;
  board_ = board;
  position_ = stage_.tables.position_of(game);
  find_candidates();
  terms_ = settings.terms(board, position_.board.turn_count, int(candidates_.size()));
  draw_signs();
  run_mutants();
  choose_moves(stage_.tables.answer_actions[game.answer], outcomes);
  give_credit(outcomes);
}

void Trial::find_candidates() {
  const Tables& tables = stage_.tables;
  const Clues clues(position_.board, Mask::kConsistent);
  candidates_.clear();
  for (int block = 0; block < tables.answer_filter.block_count(); ++block) {
    const Word* answers = tables.answers + block * kActionBlock;
    const ActionBits fitting = tables.answer_filter.fitting(block, clues);
    for (int word = 0; word < ActionBits::kWords; ++word) {
      for (uint32_t bits = fitting.words[word]; bits != 0; bits &= bits - 1) {
        candidates_.push_back(answers[32 * word + std::countr_zero(bits)]);
      }
    }
  }
}

void Trial::draw_signs() {
  for (int pair = 1; pair < stage_.mutants / 2; ++pair) {  // those of pair 0 stay zero
    float* signs = &signs_[pair * kNeurons];
    for (int group = 0; group < TrialSettings::kSignGroups; ++group) {
      for (const uint32_t bits : settings_->signs(board_, pair, group)) {
        for (int shift = 0; shift < 32; shift += 8, signs += 8) {
          std::ranges::copy(kSignsOfByte[bits >> shift & 0xff], signs);
        }
      }
    }
  }
}

// Leaves the mutants' encodings in narrow_, and the centre's in the trunk's input.
void Trial::encode_turn(int slot, float* trunk_input) {
  const std::vector<float>& genes = stage_.centre.genes;
  constexpr int kWidth = Encoder0::kOutputs;
  const Turn& turn = position_.board.turns[slot];
  std::copy_n(&genes[Encoder0::kBias], kWidth, middle_.begin());
  for (const int feature : hot_features(turn)) {
    for (int i = 0; i < kWidth; ++i) middle_[i] += genes[Encoder0::row(feature) + i];
  }
  for (int row = 1; row < stage_.mutants; ++row) {
    std::copy_n(middle_.begin(), kWidth, &middle_[row * kWidth]);
  }
  mutate(kEncoder0, slot, turn_features(turn).values, middle_.data());

  multiply(middle_.data(), kWidth, stage_.centre.panels[kEncoder1], &genes[Encoder1::kBias], 0,
           kEncodedTurnSize, narrow_.data());
  mutate(kEncoder1, slot, middle_.data(), narrow_.data());
  std::copy_n(narrow_.begin(), kEncodedTurnSize, trunk_input + first_input_of_slot(slot));
}

// Leaves their policy vectors in narrow_. Row 0 of every matrix is the centre's.
void Trial::run_mutants() {
  const PackedCentre& centre = stage_.centre;
  constexpr int kWide = Trunk0::kOutputs;
  shifts_ = {};
  Vector<kModelInputSize> trunk_input{};
  trunk_input[kVirginInput] = position_.board.is_virgin();
  for (int i = 0; i < kWide; ++i) {
    wide_[i] = centre.genes[Trunk0::kBias + i] +
               trunk_input[kVirginInput] * centre.genes[Trunk0::row(kVirginInput) + i];
  }
  for (int row = 1; row < stage_.mutants; ++row) {
    std::copy_n(wide_.begin(), kWide, &wide_[row * kWide]);
  }
  for (int slot = 0; slot < position_.board.turn_count; ++slot) {
    encode_turn(slot, trunk_input.values);
    multiply(narrow_.data(), kEncodedTurnSize, centre.slot_panels[slot], wide_.data(), kWide, kWide,
             wide_.data());
  }
  mutate(kTrunk0, 0, trunk_input.values, wide_.data());

  multiply(wide_.data(), kWide, centre.panels[kTrunk1], &centre.genes[Trunk1::kBias], 0,
           Trunk1::kOutputs, middle_.data());
  mutate(kTrunk1, 0, wide_.data(), middle_.data());
  multiply(middle_.data(), Trunk1::kOutputs, centre.panels[kTrunk2], &centre.genes[Trunk2::kBias],
           0, kPolicySize, narrow_.data());
  mutate(kTrunk2, 0, middle_.data(), narrow_.data());
}

void Trial::multiply(const float* input, int inputs, const Floats& panels, const float* start,
                     int start_stride, int outputs, float* sums) const {
  stage_.kernels.multiply(
      {input, panels.data(), start, start_stride, sums, stage_.mutants, inputs, outputs});
}

// Turns a layer's sums into the mutants' activations, and enters the centre's input in the ledger.
void Trial::mutate(int layer, int use, const float* centre_input, float* sums) {
  const Shape shape = shape_of(layer);
  const float* input_end = centre_input + shape.inputs - 1;
  const float length = std::sqrt(std::inner_product(centre_input, input_end, centre_input, 1.0f));
  float* entry = stage_.ledger.input(layer, board_, use);
  *std::transform(centre_input, input_end, entry, [&](float x) { return x / length; }) = 1 / length;

  const float shift = settings_->sigmas[layer] * terms_.sigma_factor * length;
  float* shifts = &shifts_[shape.neuron(use)];
  for (int i = 0; i < shape.outputs; ++i) shifts[i] = shape.has_relu && sums[i] <= 0 ? 0 : shift;

  const float floor = shape.has_relu ? 0 : -kLargestHalf;  // the GPU's activations are fp16
  for (int row = 0; row < stage_.mutants; ++row, sums += shape.outputs) {
    const float* signs = &signs_[row / 2 * kNeurons + shape.neuron(use)];
    const float mirror = row % 2 ? -1 : 1;
    for (int i = 0; i < shape.outputs; ++i) {
      const float sum = sums[i] + mirror * signs[i] * shifts[i];
      const float raised = sum > floor ? sum : floor;
      sums[i] = raised < kLargestHalf ? raised : kLargestHalf;
    }
  }
}

void Trial::choose_moves(int answer_action, Outcome* outcomes) {
  const int rows = position_.board.turn_count;
  const std::vector<neurowordle::cpu::Node> nodes(kBatch, {.position = position_});
  for (int first = 0; first < stage_.mutants; first += kBatch) {
    const int count = std::min(kBatch, stage_.mutants - first);
    scores_.compute(&narrow_[first * kPolicySize], std::span(nodes).first(count), stage_.embedding,
                    stage_.tables.action_filter, stage_.tables.mask);
    for (int row = 0; row < count; ++row) {
      const int rank = rows > 0 && answer_action >= 0 ? scores_.rank(row, answer_action) : 0;
      outcomes[first + row] = {scores_.best_action(row), rank};
    }
  }

  Split splits[kMostMutants];  // most mutants make a move that another has made
  for (int mutant = 0; mutant < stage_.mutants; ++mutant) {
    Outcome& outcome = outcomes[mutant];
    const Outcome* same = std::ranges::find(outcomes, &outcome, outcome.move, &Outcome::move);
    splits[mutant] = same == &outcome ? split_by(outcome.move) : splits[same - outcomes];
    outcome.cost = terms_.cost(splits[mutant], outcome.rank);
  }
}

Split Trial::split_by(int move) const {
  if (move == kNoAction) return {};
  if (position_.board.is_virgin()) return stage_.tables.opener_splits[move];
  Split split;
  uint32_t seen[kPatternWords] = {};
  const Word guess = stage_.tables.words[move];
  for (const Word& answer : candidates_) split.add(feedback(guess, answer), seen);
  return split;
}

void Trial::give_credit(const Outcome* outcomes) {
  const int pairs = stage_.mutants / 2;
  const float lowest = std::ranges::min(std::span(outcomes, 2 * pairs), {}, &Outcome::cost).cost;
  Vector<kNeurons> credits{};
  float sum_of_squares = 0;
  for (int pair = 1; pair < pairs; ++pair) {
    const float advantage = terms_.advantage(outcomes, pair, lowest);
    if (advantage == 0) continue;
    sum_of_squares += advantage * advantage;
    const float* signs = &signs_[pair * kNeurons];
    for (int neuron = 0; neuron < kNeurons; ++neuron) credits[neuron] += advantage * signs[neuron];
  }

  const float scale = advantage_scale(sum_of_squares, pairs);
  for (int layer = 0; layer < kLayerCount; ++layer) {
    const Shape shape = shape_of(layer);
    for (int use = 0; use < shape.uses; ++use) {
      float* entry = stage_.ledger.credit(layer, board_, use);
      for (int i = 0, neuron = shape.neuron(use); i < shape.outputs; ++i, ++neuron) {
        entry[i] = shifts_[neuron] > 0 ? scale * credits[neuron] : 0;
      }
    }
  }
}

}  // namespace neurowordle::moves::cpu
