#pragma once

#include <cstdint>

#include "solver/stop.hpp"

namespace neurowordle::advice {

struct OutOfWork {};

// Counts steps where a clock would count time, so that a search ends at the same point on every
// machine. A unit of work takes about a nanosecond on one core.
class Work {
 public:
  Work(int64_t budget, const solver::Stop& stop) : budget_(budget), stop_(stop) {}

  // Throws OutOfWork past the budget, and Stopped when asked to stop.
  void spend(int64_t units) {
    stop_.check();
    spent_ += units;
    if (spent_ > budget_) throw OutOfWork{};
  }

  int64_t spent() const { return spent_; }

 private:
  const int64_t budget_;
  const solver::Stop& stop_;
  int64_t spent_ = 0;
};

}  // namespace neurowordle::advice
