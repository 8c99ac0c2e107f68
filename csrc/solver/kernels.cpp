// Compiled once for each SIMD level, into the namespace that NEUROWORDLE_SIMD names. It calls only
// functions that are always inlined: any other could reach a processor that can't run it.
//
// A lane is a guess, and a loop walks over the candidates.
#include "solver/kernels.hpp"

#include "solver/reach_kernels.hpp"

namespace neurowordle::solver::NEUROWORDLE_SIMD {
namespace {

NW_INLINE Bytes letters_at(const GuessLetters& guesses, int position, int column) {
  return load(guesses.letters + position * guesses.width + column);
}

// The same counting as neurowordle::tile_at, against which it is tested on every pair. If the
// length is known to be `Capacity`, the loops unroll and the letters stay in registers.
template <int Capacity>
NW_INLINE void feedback_of_length(const GuessLetters& guesses, int length, const Letter* answer,
                                  uint8_t* patterns) {
  const Bytes no_letter = broadcast(kMostLetters);
  Bytes hidden[Capacity];
  for (int p = 0; p < length; ++p) hidden[p] = broadcast(answer[p]);
  for (int column = 0; column < guesses.width; column += kLanes) {
    Bytes guess[Capacity], unmatched[Capacity], claiming[Capacity];
    for (int p = 0; p < length; ++p) {
      guess[p] = letters_at(guesses, p, column);
      unmatched[p] = guess[p] == hidden[p] ? no_letter : hidden[p];
      claiming[p] = guess[p] == hidden[p] ? no_letter : guess[p];
    }
    Bytes pattern{};
#pragma GCC unroll 5
    for (int p = length - 1; p >= 0; --p) {
      Bytes copies{}, claimed{};
      for (int other = 0; other < length; ++other) {
        if (other != p) copies = count_equal(copies, guess[p], unmatched[other]);
        if (other < p) claimed = count_equal(claimed, guess[p], claiming[other]);
      }
      const Bytes missed =
          copies > claimed ? broadcast(int(Tile::kYellow)) : broadcast(int(Tile::kGrey));
      pattern = pattern + pattern + pattern + (guess[p] == hidden[p] ? Bytes{} : missed);
      if (p % kTilesPerPlane != 0) continue;
      store(pattern, patterns + p / kTilesPerPlane * guesses.width + column);
      pattern = Bytes{};
    }
  }
}

void feedback(GuessLetters guesses, const Letter* answer, uint8_t* patterns) {
  if (guesses.length == kWordLength) {
    feedback_of_length<kWordLength>(guesses, kWordLength, answer, patterns);
  } else {
    feedback_of_length<kLongestWord>(guesses, guesses.length, answer, patterns);
  }
}

NW_INLINE int append_lanes(uint64_t lanes, int column, Index* columns, int found) {
  for (; lanes; lanes &= lanes - 1) columns[found++] = Index(column + __builtin_ctzll(lanes));
  return found;
}

int find_legal(GuessLetters guesses, const Demand* demands, int count, Index* columns) {
  int found = 0;
  for (int column = 0; column < guesses.width; column += kLanes) {
    uint64_t lanes = ~uint64_t(0) >> (64 - kLanes);
    for (const Demand* demand = demands; lanes && demand < demands + count; ++demand) {
      const Feature feature = demand->feature;
      const int first = feature.is_placed() ? feature.position() : 0;
      const int last = feature.is_placed() ? first + 1 : guesses.length;
      Bytes copies{};
      for (int p = first; p < last; ++p) {
        copies = count_equal(copies, letters_at(guesses, p, column), broadcast(feature.letter()));
      }
      const uint64_t holders =
          lanes_above(copies, broadcast(feature.is_placed() ? 0 : feature.copies() - 1));
      lanes &= demand->is_present ? holders : ~holders;
    }
    found = append_lanes(lanes, column, columns, found);
  }
  return found;
}

void reach(PatternRows patterns, int first, int last, Reach needed, Reach* reaches) {
  with_reach_method(patterns, needed - 1, [=](auto method) {
    for (int column = first; column < last; column += kLanes) {
      method.of(patterns, column, needed - 1).write(reaches + column);
    }
  });
}

Reach highest_reach(PatternRows patterns, Reach floor, Reach ceiling) {
  return with_reach_method(patterns, floor, [=](auto method) {
    Reach highest = floor;
    for (int column = 0; column < patterns.width && highest < ceiling; column += kLanes) {
      if (patterns.ceilings && highest >= patterns.ceilings[column / kBlock]) break;
      highest = method.of(patterns, column, highest).highest(highest);
    }
    return highest;
  });
}

Reach highest(const Reach* reaches, int width) {
  Reach most = 0;
  for (int column = 0; column < width; ++column) {
    most = reaches[column] > most ? reaches[column] : most;
  }
  return most;
}

int find_contenders(const Reach* reaches, int width, Reach needed, Index* columns) {
  int found = 0;
  for (int column = 0; column < width; column += kIntLanes) {
    Ints loaded;
    memcpy(&loaded, reaches + column, sizeof loaded);
    found = append_lanes(lanes_above(loaded, Ints{} + (needed - 1)), column, columns, found);
  }
  return found;
}

// Calls visit(lane, i) for each candidate and lane, where the candidate is the i-th of its bucket.
// For one plane.
template <typename Visit>
NW_INLINE void visit_by_table(const PatternRows& patterns, int column, const Visit& visit) {
  uint16_t sizes[kPatternCount][kLanes] = {};
  for (int candidate = 0; candidate < patterns.count; ++candidate) {
    const uint8_t* row = row_of(patterns, candidate) + column;
    prefetch_ahead(patterns, candidate, column);
#pragma GCC unroll 8
    for (int lane = 0; lane < kLanes; ++lane) visit(lane, sizes[row[lane]][lane]++);
  }
}

// Writes places[candidate]: how many earlier candidates share its bucket.
template <int Planes>
NW_INLINE void find_places(const PatternRows& patterns, int column, Bytes* places) {
  PatternLanes<Planes> earlier[kMostInPairs<Planes>];
  for (int next = 0; next < patterns.count; ++next) {
    const auto own = earlier[next] = PatternLanes<Planes>::of(patterns, next, column);
    Bytes equal{};
    for (int before = 0; before < next; ++before)
      equal = own.count_if_equal(equal, earlier[before]);
    places[next] = equal;
  }
}

// Returns false, and does nothing, if the candidates are too many to compare in pairs.
bool find_places_by_pairs(const PatternRows& patterns, int column, Bytes* places) {
  if (patterns.planes == 1 && patterns.count > kMostInPairs<1>) return false;
  if (patterns.planes == 1) find_places<1>(patterns, column, places);
  if (patterns.planes == 2) find_places<2>(patterns, column, places);
  if (patterns.planes == 3) find_places<3>(patterns, column, places);
  return true;
}

void largest_bucket(PatternRows patterns, int first, int last, int64_t* sizes) {
  Bytes places[kMostWithSeveralPlanes];
  for (int column = first; column < last; column += kLanes) {
    int most[kLanes] = {};
    if (find_places_by_pairs(patterns, column, places)) {
      Bytes highest{};
      for (int i = 0; i < patterns.count; ++i) highest = max(highest, places[i]);
      for (int lane = 0; lane < kLanes; ++lane) most[lane] = highest[lane];
    } else {
      visit_by_table(patterns, column, [&](int lane, int place) {
        most[lane] = place > most[lane] ? place : most[lane];
      });
    }
    for (int lane = 0; lane < kLanes; ++lane) sizes[column + lane] = most[lane] + 1;
  }
}

void sum_steps(PatternRows patterns, const int64_t* steps, int first, int last, int64_t* sums) {
  Bytes places[kMostWithSeveralPlanes];
  for (int column = first; column < last; column += kLanes) {
    int64_t totals[kLanes] = {};
    if (find_places_by_pairs(patterns, column, places)) {
      constexpr int kHeld = 8;  // sums that stay in registers
      const uint8_t* const bytes = reinterpret_cast<const uint8_t*>(places);
      for (int lane = 0; lane < kLanes; lane += kHeld) {
        int64_t held[kHeld];
        for (int64_t& sum : held) sum = steps[0];  // the first candidate is first in its bucket
        for (int i = 1; i < patterns.count; ++i) {
          for (int k = 0; k < kHeld; ++k) held[k] += steps[bytes[i * kLanes + lane + k]];
        }
        memcpy(totals + lane, held, sizeof held);
      }
    } else {
      visit_by_table(patterns, column, [&](int lane, int place) { totals[lane] += steps[place]; });
    }
    memcpy(sums + column, totals, sizeof totals);
  }
}

void sum_by_size(PatternRows patterns, const int64_t* terms, int first, int last, int64_t* sums) {
  for (int column = first; column < last; column += kLanes) {
    uint16_t sizes[kLanes][kPatternCount] = {};
    for (int candidate = 0; candidate < patterns.count; ++candidate) {
      const uint8_t* row = row_of(patterns, candidate) + column;
      prefetch_ahead(patterns, candidate, column);
#pragma GCC unroll 64
      for (int lane = 0; lane < kLanes; ++lane) ++sizes[lane][row[lane]];
    }
    for (int lane = 0; lane < kLanes; ++lane) {
      int64_t sum = 0;
      for (const int size : sizes[lane]) sum += terms[size];
      sums[column + lane] = sum;
    }
  }
}

// Each candidate counts the pairs that no earlier one of its bucket has, and adds those ones'
// counts.
void most_letters(PatternRows patterns, GuessLetters guesses, const uint8_t* shared, int closed,
                  int first, int last, int64_t* counts) {
  const Bytes every_position = broadcast((1 << guesses.length) - 1);
  Bytes earlier[kMostWithSeveralPlanes], added[kMostWithSeveralPlanes];
  for (int column = first; column < last; column += kLanes) {
    Bytes most{};
    for (int next = 0; next < patterns.count; ++next) {
      const Bytes own = earlier[next] = load(row_of(patterns, next) + column);
      Bytes known = broadcast(closed), sum{};
      for (int p = 0; p < guesses.length; ++p) {
        const Bytes letter = broadcast(guesses.letters[p * guesses.width + patterns.rows[next]]);
        known |= Bytes(letters_at(guesses, p, column) == letter) & broadcast(1 << p);
      }
      for (int before = 0; before < next; ++before) {
        const Bytes same = Bytes(own == earlier[before]);
        known |= same & broadcast(shared[next * patterns.count + before]);
        sum += same & added[before];
      }
      added[next] = count_bits(every_position & ~known);
      most = max(most, sum + added[next]);
    }
    for (int lane = 0; lane < kLanes; ++lane) counts[column + lane] = most[lane];
  }
}

// A kernel only for the sake of the instruction that counts bits.
int most_bits(const uint64_t* sets, int count, int parts, const uint64_t* left_out) {
  int most = 0;
  for (const uint64_t* set = sets; set < sets + count * parts; set += parts) {
    int bits = 0;
    for (int part = 0; part < parts; ++part) {
      bits += __builtin_popcountll(set[part] & ~left_out[part]);
    }
    most = bits > most ? bits : most;
  }
  return most;
}

}  // namespace

const Kernels kKernels = {feedback,    find_legal,      reach,          highest_reach,
                          highest,     find_contenders, largest_bucket, sum_steps,
                          sum_by_size, most_letters,    most_bits};

}  // namespace neurowordle::solver::NEUROWORDLE_SIMD
