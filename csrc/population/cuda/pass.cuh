// One pass evaluates many genomes. Each genome's games form a tree of distinct boards, and all the
// trees grow together, a level at a time:
//
//   plant;  6 x (forward, choose, advance);  tally
//
// Where guesses are forced, games stop or figures are wanted, follow_courses stands for advance.
// For the shaping, list_misses and rank follow depths 2 and 5, the first time on a second stream.
//
// Sizes stay on the device, so the host queues a whole pass without waiting. Atomics hand out the
// nodes, so their order varies from run to run; no result depends on it.
#pragma once

#include "common/cuda/runtime.cuh"
#include "population/backend.hpp"
#include "population/cuda/shared_tile.cuh"

namespace neurowordle::cuda {

struct alignas(16) Node {
  Position position;
  FixedArray<int32_t, kTurnSlots - 1> ancestors;  // the nodes that made each earlier turn
};

// Which patterns a node's games saw, and where the children for them start.
struct Branches {
  uint32_t patterns[ceil_div(kPatternCount, 32)];
  int32_t first_child;
};

// An action and its score, ordered so that the highest score and then the lowest action is largest.
struct Choice {
  unsigned long long key;  // zero while there is none

  __device__ void offer(float score, int action) {
    const uint32_t bits = __float_as_uint(score);
    const uint32_t ordered = score < 0 ? ~bits : bits | 0x80000000;
    atomicMax(&key, static_cast<unsigned long long>(ordered) << 32 | ~uint32_t(action));
  }

  __device__ int action() const { return key == 0 ? kNoAction : int(~uint32_t(key)); }
};

struct alignas(8) Game {
  enum class State : uint8_t { kPlaying, kWon, kLost };

  int32_t node;  // the latest board
  State state;
  uint8_t guesses;     // made so far
  Tiles tiles;         // of the latest guess
  bool creates_child;  // it was the first on its board to see those tiles
};

// A guess that was not the answer, for the shaping.
struct Miss {
  int32_t node;
  int32_t answer_action;
  int32_t rank;
};

struct Span {
  int32_t first;
  int32_t count;
};

// Lists 0 to 5 are the levels of nodes. The other two hold the misses of some depths each.
struct MissList {
  int list, first_depth, last_depth;
};
constexpr MissList kEarlyMisses{kMaxTurns, 1, 2}, kLateMisses{kMaxTurns + 1, 3, kMaxTurns - 1};
constexpr int kListCount = kMaxTurns + 2;

struct Pass {
  // The population.
  const Half* genomes;  // [slots, slot_size]
  size_t slot_size;
  const Word* answers;
  const int32_t* answer_actions;
  int answer_count;
  const Word* actions;
  const SharedTile* embeddings;  // [genome_count or 1, embedding_tiles]
  size_t embedding_stride;       // zero if the tail is shared

  // The request.
  int genome_count;
  int game_count;  // of each genome
  const int32_t* slots;
  const int32_t* game_answers;
  int answer_stride;
  Courses courses;
  ActionFilter filter;
  Mask mask;
  bool shaping;

  // The trees. All but the last three are indexed by node.
  FixedArray<int32_t, kListCount> list_starts;
  Node* nodes;
  StoredRow* encodings;  // of the node's latest turn
  StoredRow* policies;
  Choice* choices;
  Branches* branches;
  Span* spans;  // [kListCount, 1 + genome_count]
  Game* games;  // [genome_count, game_count]
  Miss* misses;

  unsigned long long* board_keys;  // [genome_count, global_board_slots], for courses.cu
  uint32_t* board_marks;

  GenomeResult* results;
  GameRecord* records;   // like games, or null
  TurnFigures* by_turn;  // like results, or null

  __device__ Span& whole(int list) const { return spans[list * (1 + genome_count)]; }
  __device__ Span& span(int list, int genome) const { return (&whole(list))[1 + genome]; }
  __device__ const Half* genome(int index) const { return genomes + slots[index] * slot_size; }
  __device__ int answer(int genome, int game) const {
    return game_answers[genome * answer_stride + game];
  }
};

// The most nodes that one genome has at a depth.
constexpr int widest_level(int depth, int games, bool has_starts) {
  return depth == 0                                           ? 1
         : depth == 1 && !has_starts && games > kPatternCount ? kPatternCount
                                                              : games;
}

// tree.cu
void plant(const Pass& pass, const Stream& stream);
void advance(const Pass& pass, int depth, const Stream& stream);

// courses.cu
bool courses_differ(const Pass& pass, int depth);
void follow_courses(const Pass& pass, int depth, const Stream& stream);
int global_board_slots(int games);

// tally.cu
void list_misses(const Pass& pass, MissList misses, const Stream& stream);
void tally(const Pass& pass, const Stream& stream);

// forward.cu
void forward(const Pass& pass, int depth, const Stream& stream);

// score.cu
void choose(const Pass& pass, int depth, int multiprocessors, const Stream& stream);
void rank(const Pass& pass, MissList misses, int multiprocessors, const Stream& stream);

}  // namespace neurowordle::cuda
