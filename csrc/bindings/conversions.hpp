// How values cross to and from Python: words, tiles and masks as strings, halves as float16.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <span>

#include "common/half.hpp"
#include "common/require.hpp"
#include "model/action_mask.hpp"
#include "wordle/notation.hpp"

namespace neurowordle::bindings {

namespace py = pybind11;

template <typename T>
using Array = py::array_t<T, py::array::c_style>;

template <typename T>
std::span<const T> values_of(const Array<T>& array) {
  return {array.data(), size_t(array.size())};
}

template <int Size>
Array<float> to_array(const Vector<Size>& vector) {
  return Array<float>(Size, vector.values);
}

template <int Size>
Vector<Size> to_vector(const Array<float>& array, const char* name) {
  require(array.ndim() == 1 && array.size() == Size, name, " must be ", Size, " values");
  Vector<Size> vector;
  std::copy_n(array.data(), Size, vector.values);
  return vector;
}

inline Mask parse_mask(std::string_view name) {
  if (name == "repeat") return Mask::kRepeat;
  if (name == "hard") return Mask::kHard;
  if (name == "consistent") return Mask::kConsistent;
  refuse("'", name, "' is not a mask: use repeat, hard or consistent");
}

template <typename T, T (*Parse)(std::string_view)>
struct TextCaster {
  PYBIND11_TYPE_CASTER(T, py::detail::const_name("str"));

  bool load(py::handle source, bool) {
    if (!py::isinstance<py::str>(source)) refuse(std::string(py::repr(source)), " is not text");
    // Text from a command line may hold surrogates, which have no UTF-8.
    const auto bytes = py::reinterpret_steal<py::bytes>(
        PyUnicode_AsEncodedString(source.ptr(), "utf-8", "backslashreplace"));
    value = Parse(std::string_view(bytes));
    return true;
  }
};

}  // namespace neurowordle::bindings

namespace pybind11::detail {

template <>
struct type_caster<neurowordle::Word>
    : neurowordle::bindings::TextCaster<neurowordle::Word, neurowordle::parse_word> {
  static handle cast(const neurowordle::Word& word, return_value_policy, handle) {
    return str(neurowordle::format_word(word)).release();
  }
};

template <>
struct type_caster<neurowordle::Tiles>
    : neurowordle::bindings::TextCaster<neurowordle::Tiles, neurowordle::parse_tiles> {
  static handle cast(neurowordle::Tiles tiles, return_value_policy, handle) {
    return str(neurowordle::format_tiles(tiles)).release();
  }
};

template <>
struct type_caster<neurowordle::Mask>
    : neurowordle::bindings::TextCaster<neurowordle::Mask, neurowordle::bindings::parse_mask> {};

template <>
struct npy_format_descriptor<neurowordle::Half> {
  static constexpr auto name = const_name("numpy.float16");
  static pybind11::dtype dtype() { return pybind11::dtype("float16"); }
};

}  // namespace pybind11::detail
