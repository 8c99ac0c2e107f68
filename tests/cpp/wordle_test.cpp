#include <type_traits>

#include "support/fixtures.hpp"
#include "support/harness.hpp"
#include "support/plain_rules.hpp"

using namespace neurowordle;
using namespace neurowordle::test;

static_assert(std::is_trivially_copyable_v<WordleGrid> && sizeof(Turn) == 6);

static Turn turn(const char* guess, const char* answer) {
  return board_after(answer, {guess}).turns[0];
}

static long check_feedback(const std::vector<Word>& guesses, const std::vector<Word>& answers) {
  const std::vector<std::string> guess_texts = texts(guesses), answer_texts = texts(answers);
  long pairs = 0;
  for (size_t g = 0; g < guesses.size(); ++g) {
    for (size_t a = 0; a < answers.size(); ++a, ++pairs) {
      if (feedback(guesses[g], answers[a]).pattern !=
          plain_feedback(guess_texts[g], answer_texts[a])) {
        FAIL(guess_texts[g], " against ", answer_texts[a]);
      }
    }
  }
  return pairs;
}

TEST(feedback_agrees_with_plain_rules_on_every_pair) {
  CHECK_EQUAL(check_feedback(bundled_words("guesses-original"), bundled_words("answers-original")),
              30'030'180);
  CHECK_EQUAL(check_feedback(words_over(4), words_over(4)), 1024 * 1024);
}

TEST(both_notations_are_printed_and_read) {
  const struct {
    const char *guess, *answer, *colours, *matches;
  } rows[] = {{"tenet", "eerie", "bgbyb", "_M_o_"},
              {"eerie", "tenet", "ygbbb", "oM__."},
              {"eerie", "beast", "bgbbb", ".M__."},
              {"error", "elder", "gbbbg", "M.._M"}};
  for (const auto& row : rows) {
    const Turn played = turn(row.guess, row.answer);
    CHECK_EQUAL(format_tiles(played.tiles), row.colours);
    CHECK_EQUAL(format_tiles_with_overflow(played), row.matches);
    CHECK(parse_tiles(row.colours) == played.tiles && parse_tiles(row.matches) == played.tiles);
  }
}

TEST(bad_text_is_refused) {
  CHECK_EQUAL(format_word(parse_word("CraNe")), "crane");
  for (const char* text :
       {"", "four", "sixsix", "ab1de", "caf\xc3\xa9", "ab[de", "ab`de", "ab{de"}) {
    CHECK_REFUSED(parse_word(text), "five letters");
  }
  for (const char* text : {"gyb", "gybgyb", "gybgq", "gybMo"})
    CHECK_REFUSED(parse_tiles(text), "five tiles");
}

TEST(hard_mode_keeps_greens_and_counts_but_not_greys) {
  const auto legal = [](const char* word, const Turn& row) {
    return is_legal_in_hard_mode(parse_word(word), row);
  };
  const Turn crane = turn("crane", "cider");  // gybby
  CHECK(legal("cover", crane));
  CHECK(legal("crane", crane));  // greys may return, and yellows may stay where they were
  CHECK(!legal("racer", crane));
  CHECK(!legal("cheek", crane));
  const Turn eerie = turn("eerie", "tenet");  // two Es are shown
  CHECK(legal("fence", eerie) && legal("eerie", eerie));
  CHECK(!legal("beast", eerie));
}

TEST(a_grid_ends_with_a_win_or_six_turns) {
  WordleGrid grid(parse_word("cigar"));
  CHECK(grid.is_virgin() && !grid.is_over());
  grid.play(parse_word("crane"));
  CHECK(!grid.is_virgin() && !grid.is_over());
  CHECK_EQUAL(format_tiles(grid.turns[0].tiles), "gyybb");
  grid.play(parse_word("cigar"));
  CHECK(grid.is_won() && grid.is_over());

  const Board lost = board_after("cigar", {"aaaaa", "bbbbb", "ccccc", "ddddd", "eeeee", "fffff"});
  CHECK(lost.is_over() && !lost.is_won());
}
