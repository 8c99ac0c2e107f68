// products.cuh with Hopper's wgmma. Four warps share one reading of the right operand, straight
// from shared memory, and their schedulers are free for other warps while the product runs.
#pragma once

#include "population/cuda/shared_tile.cuh"

namespace neurowordle::cuda {

constexpr int kProductThreads = 4 * kWarpSize;

enum class TileRows { kOutputs, kInputs };

// Tells the tensor cores where a step's share of a tile lies. Distances count 16-byte chunks.
template <TileRows Rows>
__device__ uint64_t describe(const TilePair& tiles, int tile, int step) {
  constexpr uint64_t kEightRows = 8 * kGroups, kSwizzled = 1;
  constexpr uint32_t kChunksPerStep = Rows == TileRows::kInputs ? 16 * kGroups : 2;
  constexpr uint32_t kNextTile = kTile * kGroups;
  const uint32_t start = shared_address(tiles) / kChunkBytes % (1 << 14);
  const uint32_t offset = tile * kNextTile + step * kChunksPerStep;
  return (kSwizzled << 30 | kEightRows) << 32 | start + (kNextTile << 16 | offset);
}

#define NW_GROUP(group) "+f"(group[0]), "+f"(group[1]), "+f"(group[2]), "+f"(group[3])
#define NW_SUMS(sums)                                                               \
  NW_GROUP(sums.values[0]), NW_GROUP(sums.values[1]), NW_GROUP(sums.values[2]),     \
      NW_GROUP(sums.values[3]), NW_GROUP(sums.values[4]), NW_GROUP(sums.values[5]), \
      NW_GROUP(sums.values[6]), NW_GROUP(sums.values[7])

// Starts one step of sums = left * tiles, or of sums += left * tiles, with the tiles side by side.
template <TileRows Rows>
__device__ __forceinline__ void start_wide_step(Sums (&sums)[2], const Fragment::Step& left,
                                                const TilePair& tiles, int step, bool adds) {
  asm volatile(
      "{ .reg .pred adds;\n"
      "  setp.ne.b32 adds, %69, 0;\n"
      "  wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16\n"
      "    {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16,\n"
      "     %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31,\n"
      "     %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47,\n"
      "     %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63},\n"
      "    {%64, %65, %66, %67}, %68, adds, 1, 1, %70; }"
      : NW_SUMS(sums[0]), NW_SUMS(sums[1])
      : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "l"(describe<Rows>(tiles, 0, step)),
        "r"(int(adds)), "n"(int(Rows == TileRows::kInputs)));
}

// Starts sums = left * tile, or sums += left * tile.
template <TileRows Rows>
__device__ __forceinline__ void start_product(Sums& sums, const Fragment& left,
                                              const TilePair& tiles, int tile, bool adds) {
#pragma unroll
  for (int step = 0; step < kSteps; ++step) {
    const Fragment::Step& pairs = left.pairs[step];
    asm volatile(
        "{ .reg .pred adds;\n"
        "  setp.ne.b32 adds, %37, 0;\n"
        "  wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16\n"
        "    {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16,\n"
        "     %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31},\n"
        "    {%32, %33, %34, %35}, %36, adds, 1, 1, %38; }"
        : NW_SUMS(sums)
        : "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3]),
          "l"(describe<Rows>(tiles, tile, step)), "r"(int(adds || step > 0)),
          "n"(int(Rows == TileRows::kInputs)));
  }
}

// The same, with the left operand in shared memory.
__device__ __forceinline__ void start_shared_step(Sums (&sums)[2], uint64_t left, uint64_t right,
                                                  bool adds) {
  asm volatile(
      "{ .reg .pred adds;\n"
      "  setp.ne.b32 adds, %66, 0;\n"
      "  wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16\n"
      "    {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16,\n"
      "     %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31,\n"
      "     %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47,\n"
      "     %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63},\n"
      "    %64, %65, adds, 1, 1, 0, 0; }"
      : NW_SUMS(sums[0]), NW_SUMS(sums[1])
      : "l"(left), "l"(right), "r"(int(adds)));
}

// The compiler can't see that products run in the background. This keeps the code that writes or
// reads the sums on its own side of them.
__device__ __forceinline__ void pin(Sums& sums) { asm volatile("" : NW_SUMS(sums)::"memory"); }

__device__ __forceinline__ void pin(Fragment& fragment) {
#pragma unroll
  for (Fragment::Step& step : fragment.pairs) {
    asm volatile("" : "+r"(step[0]), "+r"(step[1]), "+r"(step[2]), "+r"(step[3])::"memory");
  }
}

#undef NW_SUMS
#undef NW_GROUP

__device__ inline void open_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void close_products() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits for all but the latest `Pending` groups.
template <int Pending>
__device__ void await_products() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}

template <int Steps, typename Ring>
__device__ __forceinline__ void add_wide_product(Sums (&sums)[2], Fragment input, Ring& ring) {
  pin(input);
  const TilePair& weights = ring.acquire();
  pin(sums[0]);
  pin(sums[1]);
  open_products();
#pragma unroll
  for (int step = 0; step < Steps; ++step) {
    start_wide_step<TileRows::kInputs>(sums, input.pairs[step], weights, step, true);
  }
  close_products();
  ring.refill();
  await_products<0>();
  ring.release();
  pin(sums[0]);
  pin(sums[1]);
}

template <typename Ring>
__device__ __forceinline__ void add_tall_product(Sums& sums, Fragment first, Fragment second,
                                                 Ring& ring) {
  pin(first);
  pin(second);
  const TilePair& weights = ring.acquire();
  pin(sums);
  open_products();
  start_product<TileRows::kInputs>(sums, first, weights, 0, true);
  start_product<TileRows::kInputs>(sums, second, weights, 1, true);
  close_products();
  ring.refill();
  await_products<0>();
  ring.release();
  pin(sums);
}

// The rows are held in shared memory, which leaves their registers to `use`. If that needs few, the
// first fragment is read from registers, which spares the shared memory a sixth of its traffic.
template <int Threads>
class HeldRows {
 public:
  struct Shared {
    alignas(kTileAlignment) TilePair of_group[Threads / kProductThreads];
  };

  __device__ HeldRows(const Fragment (&rows)[2], Shared& shared)
      : first_(rows[0]),
        tiles_(with_uniform_address(shared.of_group[threadIdx.x / kProductThreads])) {
    meet_group();  // its last products have ended
    const int row = threadIdx.x % kProductThreads / kWarpSize * kFragmentRows + quad();
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      Fragment fragment = rows[i];
#pragma unroll
      for (int part = 0; part < 2 * kGroups; ++part) {
        const int half = part % 2, group = part / 2;
        (&tiles_[i].chunk(row + 8 * half, group)->x)[lane_in_quad()] = fragment.pair(half, group);
      }
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");  // products read by another road
    meet_group();
  }

  template <int AtOnce, typename Ring, typename Use>
  __device__ __forceinline__ void dot_products(Ring& ring, const Use& use) const {
    const TilePair& vectors = ring.acquire();
    Sums sums[2];
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      pin(sums[0]);
      pin(sums[1]);
      open_products();
#pragma unroll
      for (int step = 0; step < kSteps; ++step) {
        if (AtOnce > 1 && i == 0) {
          start_wide_step<TileRows::kOutputs>(sums, first_.pairs[step], vectors, step, step > 0);
        } else {
          start_shared_step(sums, describe<TileRows::kOutputs>(tiles_, i, step),
                            describe<TileRows::kOutputs>(vectors, 0, step), step > 0);
        }
      }
      close_products();
      if (i == 0) ring.refill();
      await_products<0>();
      if (i == 1) ring.release();
      pin(sums[0]);
      pin(sums[1]);
      use(0, i, sums[0]);
      use(1, i, sums[1]);
    }
  }

 private:
  __device__ static void meet_group() {
    static_assert(Threads == 2 * kProductThreads, "there is a barrier for each of two groups");
    if (uniform(threadIdx.x < kProductThreads)) {
      asm volatile("bar.sync 1, %0;" ::"n"(kProductThreads) : "memory");
    } else {
      asm volatile("bar.sync 2, %0;" ::"n"(kProductThreads) : "memory");
    }
  }

  Fragment first_;
  TilePair& tiles_;
};

}  // namespace neurowordle::cuda
