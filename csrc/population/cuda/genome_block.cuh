#pragma once

#include <type_traits>

#include "population/cuda/pass.cuh"

namespace neurowordle::cuda {

// Left to itself, the compiler moves a struct of bytes in small pieces, and every piece costs the
// cache a transaction.
template <typename T>
using Whole =
    FixedArray<std::conditional_t<alignof(T) == 16, uint4, uint2>, sizeof(T) / alignof(T)>;

template <typename T>
__device__ T load_whole(const T& from) {
  return bit_cast<T>(reinterpret_cast<const Whole<T>&>(from));
}

template <typename T>
__device__ void store_whole(const T& value, T& to) {
  reinterpret_cast<Whole<T>&>(to) = bit_cast<Whole<T>>(value);
}

// A thread block that has one genome of the pass to itself.
struct GenomeBlock {
  static constexpr int kMostThreads = 512;
  static Grid grid(const Pass& pass) {
    return {dim3(pass.genome_count),
            pass.game_count > kMostThreads ? kMostThreads : kMostThreads / 2};
  }

  const Pass& pass;
  const int index = blockIdx.x;

  // Calls task(i) for each i below count, spread over the block's threads.
  template <typename Task>
  __device__ static void for_each(int count, const Task& task) {
    for (int i = threadIdx.x; i < count; i += blockDim.x) task(i);
  }

  __device__ Game& game(int game) const { return pass.games[index * pass.game_count + game]; }
  __device__ Word answer(int game) const { return pass.answers[pass.answer(index, game)]; }
  __device__ GameRecord& record(int game) const {
    return pass.records[index * pass.game_count + game];
  }

  __device__ void keep_move(int game, int depth, const Guess& guess, Tiles tiles) const {
    if (!pass.records) return;
    record(game).actions[depth] = guess.action;
    record(game).patterns[depth] = tiles.pattern;
    if (tiles.all_green()) record(game).guesses = uint8_t(depth + 1);
  }

  __device__ Guess choice(int node) const {
    const int action = pass.choices[node].action();
    return action == kNoAction ? Guess{} : Guess{pass.actions[action], int16_t(action)};
  }

  // The guess of all games on a node, at a depth where nothing but the first guess is forced.
  __device__ Guess guess(int node, int depth) const {
    const Guess* opener = pass.courses.opener(index);
    return depth == 0 && opener->exists() ? *opener : choice(node);
  }

  // The first depth after the root at which the network chooses this game's guess.
  __device__ int first_own_depth(int game) const {
    return pass.courses.most_forced <= 1 ? 1 : max(1, pass.courses.of(index, game).forced_turns);
  }

  // Takes room in a list for all the block's threads, and returns where the caller's part starts.
  __device__ int claim(int list, int count) const {
    __shared__ Span claimed;
    if (threadIdx.x == 0) claimed.count = 0;
    __syncthreads();
    const int offset = atomicAdd(&claimed.count, count);
    __syncthreads();
    if (threadIdx.x == 0) {
      claimed.first = pass.list_starts[list] + atomicAdd(&pass.whole(list).count, claimed.count);
      pass.span(list, index) = claimed;
    }
    __syncthreads();
    return claimed.first + offset;
  }
};

}  // namespace neurowordle::cuda
