// One pass evaluates many genomes. Each genome's games form a tree of distinct boards, and all the
// trees grow together, a level at a time:
//
//   plant;  6 x (forward, score, advance);  tally
//
// Where guesses are forced, games stop or figures are wanted, follow_courses stands for advance.
// Otherwise, with few games, advance_small does.
//
// Sizes stay on the device, so the host queues a whole pass without waiting. Atomics hand out the
// nodes, so their order varies from run to run; no result depends on it.
#pragma once

#include "common/cuda/runtime.cuh"
#include "population/backend.hpp"
#include "population/cuda/forecast.hpp"
#include "population/cuda/shared_tile.cuh"

namespace neurowordle::cuda {

struct alignas(16) Node {
  Position position;
  FixedArray<int32_t, kTurnSlots - 1> ancestors;  // the nodes that made each earlier turn
};

// A node's sums in the trunk's first layer, before the ReLU. See trunk_sums.cuh.
struct TrunkSums {
  static constexpr int kMostForGenome = 64;  // on average over a pass

  float2 pairs[Trunk0::kOutputs / 2];
};

// A node's guess, which patterns its games saw, and where the children for them start.
struct Branches {
  FixedArray<uint32_t, 2>
      guess;  // a Guess, whose alignment would make the size a bad one for banks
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

// A node, and the answers of some of its games. The sweep that chooses the node's word also finds
// each answer's rank: how many allowed actions score above it. An answer that wins has rank 0.
struct alignas(16) Query {
  static constexpr int16_t kNoAnswer = -1;

  int32_t node;
  int16_t answers[kMostAnswersInQuery];  // as actions, or kOutsideAction
  int32_t ranks[kMostAnswersInQuery];

  __device__ static Query about(int node) { return {node, {kNoAnswer, kNoAnswer, kNoAnswer}, {}}; }
};
static_assert(Query::kNoAnswer != kOutsideAction);

// How many of all the answers give each pattern to one word.
using PatternCounts = FixedArray<uint16_t, kPatternCount>;

struct Span {
  int32_t first;
  int32_t count;
};

// As many of one genome's nodes at one depth as a block of forward.cu takes at a time.
struct alignas(16) Bundle {
  static constexpr int kMostNodes = 128;

  int32_t genome, slot;
  Span nodes;
};

// Lists 0 to 5 are the levels of nodes. The others hold the queries of depths 1 to 5.
constexpr int kListCount = 2 * kMaxTurns - 1;
NW_INLINE constexpr int query_list(int depth) { return kMaxTurns - 1 + depth; }

struct Pass {
  // The population.
  const Half* genomes;  // [slots, slot_size]
  size_t slot_size;
  const Guess* answers;  // each with its index among the actions, or kOutsideAction
  int answer_count;
  const Guess* actions;
  const PatternCounts* opener_splits;  // for each action, if there is shaping
  SharedTile* embeddings;              // [genome_count or 1, embedding_tiles]
  size_t embedding_stride;             // zero if the tail is shared

  // The request.
  int genome_count;
  int game_count;  // of each genome
  const int32_t* slots;
  const int32_t* game_answers;
  const int32_t* first_answers;  // where each genome's start among those
  Courses courses;
  ActionFilter filter;
  Mask mask;
  bool shaping;
  bool is_alone;     // no other pass runs beside it
  bool is_in_crowd;  // five do, and each kernel takes only a part of the GPU
  QueryWidths query_widths;

  // The trees. The first five arrays are indexed by node.
  FixedArray<int32_t, kListCount> list_starts;
  Node* nodes;
  StoredRow* encodings;  // of the node's latest turn
  StoredRow* policies;
  Choice* choices;
  Branches* branches;
  Span* spans;  // [kListCount, 1 + genome_count]
  Game* games;  // [genome_count, game_count]
  Query* queries;
  TrunkSums* trunk_sums;   // null with many games, or with fewer than six levels
  Bundle* bundles;         // of the latest depth
  int32_t* bundle_counts;  // of each depth

  unsigned long long* board_keys;  // [genome_count, global_board_slots], for courses.cu
  uint32_t* board_marks;

  GenomeResult* results;
  GenomeResult* results_on_host;  // the same, once they are complete
  GameRecord* records;            // like games, or null
  TurnFigures* by_turn;           // like results, or null

  bool operator==(const Pass&) const = default;

  // How many blocks a kernel takes, of those that the GPU can hold at once.
  int share_of(int resident_blocks) const {
    return is_in_crowd ? ceil_div(resident_blocks, 3) : resident_blocks;
  }

  __device__ Span& whole(int list) const { return spans[list * (1 + genome_count)]; }
  __device__ Span& span(int list, int genome) const { return (&whole(list))[1 + genome]; }
  __device__ const Half* genome_in(int slot) const { return genomes + slot * slot_size; }
};

// The most nodes that one genome has at a depth.
constexpr int widest_level(int depth, int games, bool has_starts) {
  return depth == 0                                           ? 1
         : depth == 1 && !has_starts && games > kPatternCount ? kPatternCount
                                                              : games;
}

// tree.cu
void plant(const Pass& pass, const Queue& queue);
void advance(const Pass& pass, int depth, const Queue& queue);

// small_tree.cu
constexpr int kMostGamesInSmallTree = 256;
void advance_small(const Pass& pass, int depth, const Queue& queue);

// courses.cu
bool courses_differ(const Pass& pass, int depth);
void follow_courses(const Pass& pass, int depth, const Queue& queue);
int global_board_slots(int games);

// tally.cu
void split_by_openers(const Pass& pass, int actions, PatternCounts* splits, const Queue& queue);
void tally(const Pass& pass, const Queue& queue);

}  // namespace neurowordle::cuda
