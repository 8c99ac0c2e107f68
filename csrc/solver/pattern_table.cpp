#include "solver/pattern_table.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <numeric>

#include "common/parallel.hpp"
#include "common/require.hpp"

namespace neurowordle::solver {
namespace {

constexpr size_t kHugePage = 2 << 20;
constexpr int kRowsPerTask = 128;

// With small pages, the faults of a large table take longer than its arithmetic.
uint8_t* allocate(size_t bytes) {
  const bool huge = bytes >= 4 * kHugePage;
  void* memory = nullptr;
  require(posix_memalign(&memory, huge ? kHugePage : kBlock, bytes) == 0, "a table of ",
          bytes / 1'000'000, " MB of patterns doesn't fit in memory; use shorter word lists");
#ifdef MADV_HUGEPAGE
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return static_cast<uint8_t*>(memory);
}

constexpr auto kGreensOfPlane = [] {
  std::array<uint8_t, kPatternCount> greens{};
  for (int pattern = 0; pattern < kPatternCount; ++pattern) {
    for (int p = 0, rest = pattern; p < kTilesPerPlane; ++p, rest /= kTileColours) {
      greens[pattern] |= (Tile(rest % kTileColours) == Tile::kGreen) << p;
    }
  }
  return greens;
}();

}  // namespace

uint16_t greens_of(Pattern pattern, int length) {
  int greens = 0;
  for (int first = 0; first < length; first += kTilesPerPlane, pattern /= kPatternCount) {
    greens |= kGreensOfPlane[pattern % kPatternCount] << first;
  }
  return uint16_t(greens & ((1 << length) - 1));
}

std::vector<Index> legal_columns(const Kernels& kernels, GuessLetters guesses, int count,
                                 std::span<const Demand> demands) {
  const auto columns = std::make_unique_for_overwrite<Index[]>(guesses.width);
  int legal = kernels.find_legal(guesses, demands.data(), int(demands.size()), columns.get());
  while (legal > 0 && columns[legal - 1] >= count) --legal;
  return {columns.get(), columns.get() + legal};
}

std::vector<Index> candidates_of(const Lexicon& lexicon, std::span<const AnyTurn> board) {
  for (const AnyTurn& turn : board) {
    require_length(turn.guess, lexicon.length());
    require(turn.tiles.pattern() != kAllGreen, "the game is already won");
  }
  // The rules find one answer that fits. The others share the same features with the guesses.
  int first = lexicon.first_answer();
  const auto fits = [&](const AnyTurn& turn) { return is_consistent(lexicon.word(first), turn); };
  while (first < lexicon.size() && !std::ranges::all_of(board, fits)) ++first;
  require(first < lexicon.size(), "no answer fits the board");

  std::vector<Demand> demands;
  for (const AnyTurn& turn : board) {
    for (const Feature feature : lexicon.features_of(turn.guess)) {
      demands.push_back({feature, lexicon.has(first, feature)});
    }
  }
  std::vector<Index> ids =
      legal_columns(lexicon.kernels(), lexicon.letters(), lexicon.size(), demands);
  ids.erase(ids.begin(), std::ranges::lower_bound(ids, first));
  return ids;
}

PatternTable::PatternTable(const Lexicon& lexicon, std::vector<Index> ids, int rows, Clues clues,
                           int threads)
    : lexicon_(&lexicon),
      ids_(std::move(ids)),
      width_(round_up(columns(), kBlock)),
      planes_(planes_for(lexicon.length())),
      every_row_(rows),
      clues_(std::move(clues)),
      letters_(size_t(lexicon.length()) * width_),
      patterns_(allocate(size_t(rows) * planes_ * width_)) {
  require(threads > 0, "there must be at least one thread");
  std::iota(every_row_.begin(), every_row_.end(), 0);
  for (int row = 0; lexicon.is_weighted() && row < rows; ++row) {
    weights_.push_back(lexicon.weight(ids_[row]));
  }

  const GuessLetters all = lexicon.letters();
  for (int p = 0; p < all.length; ++p) {
    const Letter* const from = all.letters + p * all.width;
    Letter* to = &letters_[p * width_];
    for (const Index id : ids_) *to++ = from[id];
    std::fill_n(to, width_ - columns(), from[ids_.front()]);
  }

  parallel_for(ceil_div(rows, kRowsPerTask), threads, [&](int task, int) {
    for (int row = task * kRowsPerTask; row < std::min(rows, (task + 1) * kRowsPerTask); ++row) {
      Letter answer[kLongestWord];
      for (int p = 0; p < all.length; ++p) answer[p] = letters_[p * width_ + row];
      kernels().feedback(letters(), answer, &patterns_[size_t(row) * planes_ * width_]);
    }
  });
}

PatternTable PatternTable::of_board(const Lexicon& lexicon, std::span<const AnyTurn> board,
                                    int threads) {
  std::vector<Index> ids = candidates_of(lexicon, board);
  Clues clues;
  for (const AnyTurn& turn : board) {
    clues.greens |= greens_of(turn.tiles.pattern(), lexicon.length());
    for_each_new_demand(lexicon, clues, lexicon.features_of(turn.guess), ids.front(),
                        [&](Demand demand) { clues.demands.push_back(demand); });
  }
  return of_candidates(lexicon, std::move(ids), std::move(clues), threads);
}

PatternTable PatternTable::of_candidates(const Lexicon& lexicon, std::vector<Index> ids,
                                         Clues clues, int threads) {
  const int rows = int(ids.size());
  const std::vector<Index> legal =
      legal_columns(lexicon.kernels(), lexicon.letters(), lexicon.size(), clues.demands);
  ids.resize(legal.size());  // the candidates are legal too
  std::set_difference(legal.begin(), legal.end(), ids.begin(), ids.begin() + rows,
                      ids.begin() + rows);
  return PatternTable(lexicon, std::move(ids), rows, std::move(clues), threads);
}

void PatternTable::set_ceilings(std::span<const Reach> reaches) {
  ceilings_.resize(width_ / kBlock);
  Reach highest = 0;
  for (int column = width_ - 1; column >= 0; --column) {
    ceilings_[column / kBlock] = highest = std::max(highest, reaches[column]);
  }
}

int PatternTable::column_of(const AnyWord& guess) const {
  require_length(guess, lexicon_->length());
  const std::optional<int> id = lexicon_->find(guess);
  if (!id) refuse("'", format_word(guess), "' is not a legal guess");
  return column_of(Index(*id));
}

int PatternTable::column_of(Index id) const {
  const auto found = std::ranges::find(ids_, id);
  if (found != ids_.end()) return int(found - ids_.begin());
  refuse("'", format_word(lexicon_->word(id)), "' ",
         lexicon_->mode() == Mode::kHard ? "breaks hard mode" : "doesn't fit the clues",
         " on this board");
}

std::vector<Letter> letter_planes(std::span<const Word> words) {
  const int count = int(words.size()), width = round_up(count, kBlock);
  std::vector<Letter> planes(kWordLength * width);
  for (int column = 0; column < width; ++column) {
    const Word word = words[column < count ? column : 0];
    for (int p = 0; p < kWordLength; ++p) planes[p * width + column] = word[p];
  }
  return planes;
}

void fill_patterns(const Kernels& kernels, std::span<const Word> guesses,
                   std::span<const Word> answers, int threads, uint8_t* patterns) {
  // The kernel runs along the guesses, so each block of them is made apart and then transposed.
  parallel_for(ceil_div(int(guesses.size()), kBlock), threads, [&](int task, int) {
    const int first = task * kBlock, count = std::min(kBlock, int(guesses.size()) - first);
    const std::vector<Letter> planes = letter_planes(guesses.subspan(first, count));
    std::vector<uint8_t> block(answers.size() * kBlock);
    for (size_t row = 0; row < answers.size(); ++row) {
      kernels.feedback({planes.data(), kBlock}, answers[row].values, &block[row * kBlock]);
    }
    for (int column = 0; column < count; ++column) {
      uint8_t* const out = patterns + (first + column) * answers.size();
      for (size_t row = 0; row < answers.size(); ++row) out[row] = block[row * kBlock + column];
    }
  });
}

}  // namespace neurowordle::solver
