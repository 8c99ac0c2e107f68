#pragma once

#include <vector>

#include "population/evaluation.hpp"
#include "population/vocabulary.hpp"

namespace neurowordle {

// The forced guesses of a request as words, checked, with what a device needs to plan its work.
class CourseTable {
 public:
  // Refuses limits, openers and start boards that can't be played. The rest of the request must
  // have been checked.
  CourseTable(const Evaluation& request, const Vocabulary& vocabulary);

  Courses courses() const;

  // The rows of the tables that `count` genomes need.
  std::span<const Guess> openers(int first, int count) const;
  std::span<const Guess> starts(int first, int count) const;

 private:
  void read_openers(const Vocabulary& vocabulary);
  void read_starts(const Vocabulary& vocabulary);
  void check_starts(const Vocabulary& vocabulary) const;
  void include(std::span<const Guess> row);

  const Evaluation& request_;
  std::vector<Guess> openers_, starts_;
  int fewest_forced_ = kMaxTurns, most_forced_ = 0;
  bool has_empty_start_ = false;
};

}  // namespace neurowordle
