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

template <typename T>
__device__ void prefetch_whole(const T& value) {
#pragma unroll
  for (size_t offset = 0; offset < sizeof(T); offset += 32) {
    prefetch(reinterpret_cast<const char*>(&value) + offset);
  }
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
  const int32_t* answers = pass.game_answers + pass.first_answers[index];

  // Calls task(i) for each i below count, spread over the block's threads.
  template <typename Task>
  __device__ static void for_each(int count, const Task& task) {
    for (int i = threadIdx.x; i < count; i += blockDim.x) task(i);
  }

  // Calls task(i, load(i)) likewise. A thread starts several loads before it waits for any.
  template <typename Load, typename Task>
  __device__ static void for_each(int count, const Load& load, const Task& task) {
    constexpr int kAtOnce = 5;
    for (int first = threadIdx.x; first < count; first += kAtOnce * blockDim.x) {
      decltype(load(0)) loaded[kAtOnce];
#pragma unroll
      for (int i = 0, item = first; i < kAtOnce; ++i, item += blockDim.x) {
        if (item < count) loaded[i] = load(item);
      }
#pragma unroll
      for (int i = 0, item = first; i < kAtOnce; ++i, item += blockDim.x) {
        if (item < count) task(item, loaded[i]);
      }
    }
  }

  // This thread's part, when each takes consecutive ones of so many items.
  __device__ static Span consecutive_share(int count) {
    const int share = ceil_div(count, blockDim.x), first = threadIdx.x * share;
    return {first, min(share, count - first)};
  }

  __device__ Game& game(int game) const { return pass.games[index * pass.game_count + game]; }
  __device__ Guess answer(int game) const { return load_whole(pass.answers[answers[game]]); }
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
    Guess guess = load_whole(pass.actions[max(action, 0)]);  // with no branch to wait at
    guess.action = int16_t(action);
    return guess;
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

  struct Claim {
    Span all;
    int own;  // where the caller's part starts
  };

  // Takes room in a list for all the block's threads.
  __device__ Claim claim(int list, int count) const {
    __shared__ Span claimed;
    if (threadIdx.x == 0) claimed.count = 0;
    __syncthreads();
    const int offset = atomicAdd(&claimed.count, count);
    __syncthreads();
    if (threadIdx.x == 0) claimed.first = reserve(list, claimed.count);
    __syncthreads();
    return {claimed, claimed.first + offset};
  }

  // One thread takes the genome's room in a list. Returns where that starts.
  __device__ int reserve(int list, int count) const {
    const int before = atomicAdd(&pass.whole(list).count, count);
    if (list < kMaxTurns) add_bundles(list, before, count);
    pass.span(list, index) = {pass.list_starts[list] + before, count};
    return pass.list_starts[list] + before;
  }

  // Lists for forward.cu the `count` nodes that follow `before` others at a depth.
  __device__ void add_bundles(int depth, int before, int count) const {
    const int slot = pass.slots[index];
    Bundle* bundle =
        pass.bundles + atomicAdd(&pass.bundle_counts[depth], ceil_div(count, Bundle::kMostNodes));
    for (int done = 0; done < count; done += Bundle::kMostNodes) {
      const int first = pass.list_starts[depth] + before + done;
      *bundle++ = {index, slot, {first, min(count - done, Bundle::kMostNodes)}};
    }
  }
};

}  // namespace neurowordle::cuda
