#include "bindings/areas.hpp"
#include "common/require.hpp"

PYBIND11_MODULE(_native, module) {
  using namespace neurowordle;
  module.doc() = "The native core of neurowordle. Private: use the package's own modules.";
  pybind11::register_exception<InputError>(module, "InputError", PyExc_ValueError).doc() =
      "Something given to neurowordle can't be used. The message says why.";
  bindings::init_wordle(module);
  bindings::init_model(module);
  bindings::init_population(module);
  bindings::init_moves(module);
  bindings::init_solver(module);
  bindings::init_heuristics(module);
  bindings::init_advice(module);
  bindings::init_training(module);
}
