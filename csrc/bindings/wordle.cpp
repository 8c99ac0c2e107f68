#include "bindings/any_word.hpp"
#include "bindings/areas.hpp"
#include "bindings/board.hpp"
#include "bindings/conversions.hpp"

namespace neurowordle::bindings {
namespace {

using namespace py::literals;

Tiles make_guess(WordleGrid& grid, const Word& guess) {
  require(!grid.is_over(), "the game is over");
  grid.play(guess);
  return grid.turns[grid.turn_count - 1].tiles;
}

// The words that keep a rule on every row of the board.
template <bool (*Rule)(const AnyWord&, const AnyTurn&)>
std::vector<AnyWord> words_that_keep(const AnyBoard& board, std::vector<AnyWord> words) {
  for (const AnyTurn& turn : board) {
    std::erase_if(words, [&](const AnyWord& word) { return !Rule(word, turn); });
  }
  return words;
}

BoardRows board_of(const WordleGrid& grid) {
  BoardRows rows;
  for (const Turn& turn : std::span(grid.turns.begin(), grid.turn_count)) {
    rows.emplace_back(turn.guess, turn.tiles);
  }
  return rows;
}

}  // namespace

void init_wordle(py::module_& module) {
  module.attr("MAX_WORDS") = kMaxWords;
  module.attr("MAX_TURNS") = kMaxTurns;
  module.attr("LOST_GAME") = kLostGame;

  module.def(
      "parse_word", [](const Word& word) { return word; }, "text"_a,
      "The word in lower case. Raises InputError unless it is five letters.");
  module.def(
      "parse_tiles", [](Tiles tiles) { return tiles; }, "text"_a,
      "Reads five tiles in any notation, and gives them as `g y b`.");
  module.def("read_tiles", read_tiles, "utf8"_a, "length"_a);
  module.def(
      "tiles_of_pattern",
      [](int pattern) {
        require(pattern >= 0 && pattern < kPatternCount, pattern, " is not a pattern");
        return Tiles{uint8_t(pattern)};
      },
      "pattern"_a, "The tiles that a pattern number, from 0 to 242, stands for.");
  module.def(
      "feedback",
      [](const AnyWord& guess, const AnyWord& answer) {
        return format_tiles(feedback(guess, answer));
      },
      "guess"_a, "answer"_a, "The tiles that the game shows, as `g y b`.");
  module.def(
      "with_overflow",
      [](const py::str& guess, const py::str& tiles) {
        return format_tiles_with_overflow(py::make_tuple(guess, tiles).cast<AnyTurn>());
      },
      "guess"_a, "tiles"_a, "The same tiles as `M o _ .`: green, yellow, absent, overflow.");
  module.def("consistent_words", words_that_keep<is_consistent>, "board"_a, "words"_a);
  module.def("hard_mode_words", words_that_keep<is_legal_in_hard_mode>, "board"_a, "words"_a);

  py::class_<WordleGrid>(module, "WordleGrid", "A game: the hidden answer and up to six turns.")
      .def(py::init<Word>(), "answer"_a)
      .def_readonly("answer", &WordleGrid::answer)
      .def_property_readonly("board", board_of,
                             "The (guess, tiles) rows so far: all a player sees.")
      .def("play", make_guess, "guess"_a, "Makes a guess and returns its tiles.")
      .def("is_virgin", [](const WordleGrid& grid) { return grid.is_virgin(); })
      .def("is_won", [](const WordleGrid& grid) { return grid.is_won(); })
      .def("is_over", [](const WordleGrid& grid) { return grid.is_over(); });
}

}  // namespace neurowordle::bindings
