// The best guesses on one board, within a budget of work.
//
// A shortlist is played out greedily. Then, round by round, fewer guesses get a broader search.
// What is left of the budget goes to exact costs, and to a proof that no other guess is better.
// Each guess has a search and a share of the budget of its own, so threads change no result.
#pragma once

#include "advice/search.hpp"

namespace neurowordle::advice {

struct Appraisal {
  int column;
  Outcome outcome{kNoLimit, 0};
  int breadth = 0;  // of the broadest search that it got to the end of

  bool is_exact() const { return breadth == kEveryGuess; }
};

class Adviser {
 public:
  Adviser(solver::PatternTable table, int turns, Cost loss_price, int threads);

  const solver::PatternTable& table() const { return table_; }
  Cost loss_price() const { return loss_price_; }
  Cost total_weight() const { return total_weight_; }

  // Appraises the guesses that promise most. Returns whether no legal guess beats the best of them.
  bool find_best(int64_t budget, const solver::Stop& stop);

  // Appraises these guesses as deeply as the budget allows. Each is at least played out greedily.
  void appraise(std::span<const int> columns, int64_t budget, const solver::Stop& stop);

  // Plays out further guesses, until `count` are appraised or no other can tell anything new.
  void extend_to(int count, const solver::Stop& stop);

  // Every guess that was appraised, cheapest first.
  std::vector<Appraisal> ranking() const;

 private:
  Position position() const { return Position::whole(table_, turns_); }
  std::vector<int> shortlist(int count, const solver::Stop& stop);
  std::vector<int> leaders(int count, double margin) const;
  // Returns whether every search came to its end. They share the budget equally.
  bool search(std::span<const int> columns, int breadth, int64_t budget, const solver::Stop& stop);
  bool is_small_enough_to_solve(int64_t budget) const;
  bool prove(int64_t budget, const solver::Stop& stop);

  const solver::PatternTable table_;
  const Cost loss_price_;
  const int turns_, threads_;
  const Cost total_weight_;
  std::unordered_map<int, Appraisal> appraisals_;  // by column
  int64_t spent_ = 0;
};

}  // namespace neurowordle::advice
