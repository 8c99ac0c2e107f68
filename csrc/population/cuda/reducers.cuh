// What score.cu keeps of one row's scores. A lane sees 16 consecutive actions of every tile, and
// the four lanes of a quad see them all.
//
// The tensor cores and the ordinary ones share the register file, so every instruction here adds to
// a score's time, however well the two overlap.
#pragma once

#include "population/cuda/embedding.cuh"
#include "population/cuda/pass.cuh"

namespace neurowordle::cuda {

using LaneScores = Vector<kLaneActions>;

__device__ inline float max_in_quad(float value) {
  value = fmaxf(value, __shfl_xor_sync(kWholeWarp, value, 1));
  return fmaxf(value, __shfl_xor_sync(kWholeWarp, value, 2));
}

// for (action : actions) if (scores[action] > best) { best = scores[action]; chosen = action; }
//
// It takes the actions in pairs. As C++ this becomes selects, which crowd the pipe that compares;
// predicated additions run on the one that is idle here.
class BestAction {
 public:
  // Tiles must come in order, with none left out.
  __device__ void see(const LaneScores& scores) {
    pair_ -= kTile;
#pragma unroll
    for (int i = 0; i < kLaneActions; i += 2) {
      asm("{ .reg .pred higher;\n"
          "  setp.gt.f32 higher, %3, %0;\n"
          "  @higher add.f32 %0, %3, 0.0;\n"
          "  @higher add.f32 %1, %4, 0.0;\n"
          "  @higher fma.rn.f32 %2, %3, 0.0, %5; }"
          : "+f"(best_), "+f"(first_of_pair_), "+f"(pair_)
          : "f"(fmaxf(scores[i], scores[i + 1])), "f"(scores[i]), "f"(float(i)));
    }
    // Or the compiler keeps the scores, to go through them later.
    asm volatile("" : "+f"(best_), "+f"(first_of_pair_), "+f"(pair_));
  }

  // The whole warp calls this together.
  __device__ void report(Choice& choice, bool is_real, int first_of_last_tile) const {
    if (best_ == max_in_quad(best_) && is_real && best_ > -INFINITY) {
      // An infinite score has left NaN here, which becomes the first pair.
      const int pair = int(pair_ + float(first_of_last_tile + lane_in_quad() * kLaneActions));
      choice.offer(best_, pair + (first_of_pair_ != best_));
    }
  }

 private:
  float best_ = -INFINITY;
  float first_of_pair_ = 0;  // its score, which tells which of the two was best
  float pair_ = 0;           // counted from the lane's first action in the latest tile
};

// for (score : scores) count += score > threshold;
//
// An addition that no lane makes leaves the register file alone, so this suits low ranks.
class LowRankCounter {
 public:
  __device__ void aim_at(float threshold) { threshold_ = threshold; }

  __device__ void see(const LaneScores& scores) {
#pragma unroll
    for (int i = 0; i < kLaneActions; ++i) {
      asm("{ .reg .pred above; setp.gt.f32 above, %1, %2; @above add.f32 %0, %0, 1.0; }"
          : "+f"(count_)
          : "f"(scores[i]), "f"(threshold_));
    }
    asm volatile("" : "+f"(count_));  // or the compiler keeps the scores, to count them later
  }

  __device__ int count() const { return int(count_); }

 private:
  float threshold_;
  float count_ = 0;
};

// The same with fewer instructions, all of which write a register.
//
// A steep ramp gives 0.0f or 1.0f with no comparison, and one integer addition takes the bits of
// two. 1.0f is 127 << 23, so after n ones the top nine bits hold 127 * n % 512. Multiplying by 383
// gives n back, since 127 * 383 % 512 is 1. fold() moves that count to the low 23 bits.
class RankCounter {
 public:
  static constexpr int kMostTilesUnfolded = 256 / kLaneActions;

  __device__ void aim_at(float threshold) { threshold_ = threshold * kSteep; }

  __device__ void see(const LaneScores& scores) {
    const auto is_above = [&](float score) {
      return __float_as_uint(__saturatef(fmaf(score, kSteep, -threshold_)));
    };
#pragma unroll
    for (int i = 0; i < kLaneActions; i += 2) {
      count_ += is_above(scores[i]) + is_above(scores[i + 1]);
    }
    asm volatile("" : "+r"(count_));  // or the compiler keeps the scores, to count them later
  }

  __device__ void fold() { count_ = count_ % (1 << 23) + (count_ >> 23) * 383 % 512; }

  __device__ int count() {
    fold();
    return int(count_);
  }

 private:
  // Sums of fp16 products differ by 2^-48 or more, and stay below 2^40.
  static constexpr float kSteep = 0x1p64f;

  float threshold_;
  uint32_t count_ = 0;
};

// Adds up a quad's counts. The whole warp calls this together.
__device__ inline void add_to_rank(int32_t& rank, int count, bool is_real) {
  count += __shfl_xor_sync(kWholeWarp, count, 1);
  count += __shfl_xor_sync(kWholeWarp, count, 2);
  if (is_real && lane_in_quad() == 0 && count > 0) atomicAdd(&rank, count);
}

}  // namespace neurowordle::cuda
