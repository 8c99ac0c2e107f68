#include "moves/cpu/step.hpp"

#include <algorithm>

namespace neurowordle::moves::cpu {
namespace {

using neurowordle::cpu::Kernels;
using neurowordle::cpu::kPanel;
using neurowordle::cpu::kRowGroup;

// Row-major, with the spare rows that the kernels need.
struct Matrix {
  Matrix(int row_count, int column_count)
      : rows(row_count), columns(column_count), values(round_up(rows, kRowGroup) * columns) {}

  int rows, columns;
  Floats values;
};

Matrix transposed(const float* values, int rows, int columns) {
  Matrix result(columns, rows);
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      result.values[column * rows + row] = values[row * columns + column];
    }
  }
  return result;
}

// `right` is [left.columns, columns].
Matrix product(const Kernels& kernels, const Matrix& left, const float* right, int columns) {
  Floats panels(left.columns * columns);
  float* packed = panels.data();
  for (int first = 0; first < columns; first += kPanel) {
    for (int row = 0; row < left.columns; ++row) {
      packed = std::copy_n(right + row * columns + first, kPanel, packed);
    }
  }
  Matrix result(left.rows, columns);
  kernels.multiply({left.values.data(), panels.data(), nullptr, 0, result.values.data(), left.rows,
                    left.columns, columns});
  return result;
}

// target = keep * target + weight * other
void blend(Matrix& target, float keep, float weight, const Matrix& other) {
  for (size_t i = 0; i < target.values.size(); ++i) {
    target.values[i] = keep * target.values[i] + weight * other.values[i];
  }
}

// The sum over the ledger's rows of input x credit, a cache-sized run of rows at a time.
Matrix summed_credit(const Kernels& kernels, const Ledger& ledger, int layer) {
  constexpr int kRun = 256;
  const Shape shape = shape_of(layer);
  Matrix sum(shape.inputs, shape.outputs);
  for (int first = 0, rows = ledger.boards * shape.uses; first < rows; first += kRun) {
    const float* inputs = &ledger.inputs[layer][size_t(first) * shape.inputs];
    const float* credits = &ledger.credits[layer][size_t(first) * shape.outputs];
    const Matrix left = transposed(inputs, std::min(kRun, rows - first), shape.inputs);
    blend(sum, 1, 1, product(kernels, left, credits, shape.outputs));
  }
  return sum;
}

void orthogonalise(const Kernels& kernels, Matrix& y) {
  using namespace orthogonalising;
  const float* values = y.values.data();
  const float scale = inverse_length(kernels.dot(values, values, int(y.values.size())));
  for (float& value : y.values) value *= scale;
  for (int round = 0; round < kRounds; ++round) {
    Matrix gram = product(kernels, transposed(values, y.rows, y.columns), values, y.columns);
    blend(gram, kCubic, kQuintic, product(kernels, gram, gram.values.data(), y.columns));
    blend(y, kLinear, 1, product(kernels, y, gram.values.data(), y.columns));
  }
}

}  // namespace

void step_layer(const Kernels& kernels, const Ledger& ledger, const StepSettings& settings,
                int layer, State& state) {
  const Shape shape = shape_of(layer);
  float* momentum = &state.momentum[shape.first_gene];
  float* centre = &state.centre[shape.first_gene];

  Matrix change = summed_credit(kernels, ledger, layer);
  for (int i = 0; i < shape.genes(); ++i) {
    momentum[i] = settings.momentum(momentum[i], change.values[i] / float(ledger.boards));
    // A silent neuron's momentum fades into subnormal floats, which some processors are slow with.
    change.values[i] = std::abs(momentum[i]) < 1e-12f ? 0 : momentum[i];
  }
  orthogonalise(kernels, change);
  const float keep = settings.keep(kernels.dot(centre, centre, shape.genes()), layer);
  for (int i = 0; i < shape.genes(); ++i) {
    centre[i] = settings.weight(keep * centre[i], change.values[i], layer);
  }
}

}  // namespace neurowordle::moves::cpu
