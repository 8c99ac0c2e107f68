// How the solvers' words cross to and from Python: a word or its tiles as a string, and a row of a
// board as a pair of them.
#pragma once

#include "bindings/conversions.hpp"
#include "wordle/any_word.hpp"

namespace pybind11::detail {

template <>
struct type_caster<neurowordle::AnyWord> {
  PYBIND11_TYPE_CASTER(neurowordle::AnyWord, const_name("str"));

  bool load(handle source, bool) {
    if (!isinstance<str>(source)) return false;
    char32_t letters[40];  // enough of a long text to name it in the refusal
    const size_t count = std::min<size_t>(PyUnicode_GET_LENGTH(source.ptr()), std::size(letters));
    for (size_t at = 0; at < count; ++at) letters[at] = PyUnicode_READ_CHAR(source.ptr(), at);
    value = neurowordle::parse_any_word({letters, count});
    return true;
  }

  static handle cast(const neurowordle::AnyWord& word, return_value_policy, handle) {
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, word.letters.data(), word.length);
  }
};

template <>
struct type_caster<neurowordle::AnyTurn> {
  PYBIND11_TYPE_CASTER(neurowordle::AnyTurn, const_name("tuple[str, str]"));

  bool load(handle source, bool convert) {
    make_caster<std::pair<neurowordle::AnyWord, str>> row;
    if (!row.load(source, convert)) return false;
    const auto [guess, tiles] = cast_op<std::pair<neurowordle::AnyWord, str>>(row);
    const auto text = reinterpret_steal<bytes>(
        PyUnicode_AsEncodedString(tiles.ptr(), "utf-8", "backslashreplace"));
    value = neurowordle::parse_turn(guess, std::string_view(text));
    return true;
  }
};

}  // namespace pybind11::detail

namespace neurowordle::bindings {

using AnyBoard = std::vector<AnyTurn>;

}  // namespace neurowordle::bindings
