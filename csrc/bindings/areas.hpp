#pragma once

#include <pybind11/pybind11.h>

namespace neurowordle::bindings {

void init_wordle(pybind11::module_& module);
void init_model(pybind11::module_& module);
void init_population(pybind11::module_& module);
void init_moves(pybind11::module_& module);
void init_solver(pybind11::module_& module);
void init_heuristics(pybind11::module_& module);
void init_advice(pybind11::module_& module);
void init_training(pybind11::module_& module);

}  // namespace neurowordle::bindings
