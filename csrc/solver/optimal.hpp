// The search over openers: which to try, the best tree so far, and what is known of each.
#pragma once

#include <mutex>

#include "solver/search.hpp"

namespace neurowordle::solver {

struct OptimalRequest {
  std::vector<AnyTurn> board;    // the openers are the next guess on it
  std::vector<AnyWord> openers;  // if empty, the `most_promising` are taken
  int most_promising = 10;
  bool prove_each = false;   // find every opener's cost, even if it can't be the best
  bool draft_first = false;  // have a good tree early, in case the search is stopped
  size_t cache_bytes = size_t(256) << 20;
  int threads = 1;
};

struct OpenerResult {
  Index id;
  std::optional<Bound> cost;  // none until its search ends; kUnwinnable if it must lose a game
};

struct OptimalResult {
  std::vector<OpenerResult> openers;  // in the order of the search
  bool covers_every_guess = false;    // each guess left out is no better than one of the openers
  bool finished = false;
  Strategy games;  // the best found. It is empty if a finished search found that none wins.
  Cost lower_bound =
      0;  // on every strategy that starts with one of the openers and wins every game
};

struct OptimalProgress {
  int openers_done = 0;
  int openers = 0;
  std::optional<Index> best_opener;  // with its total, once some tree wins every game
  Cost best_total = 0;
};

// The columns of the useful guesses, by falling reach.
std::vector<int> by_promise(const Position& position, int threads);

// Calls settle(opener, threads) for each opener from `first` to `last`. Each has a thread of its
// own, and the last ones start extra threads, to fill the cores that fall idle.
void for_each_opener(int first, int last, int threads, const std::function<void(int, int)>& settle);

class OptimalSearch {
 public:
  OptimalSearch(const Lexicon& lexicon, OptimalRequest request);

  // Runs once. If it is stopped, it returns what it has.
  OptimalResult run(const Stop& stop);
  // Any thread may ask at any time.
  OptimalProgress progress() const;

 private:
  // Lower is better. An exact tree beats a draft of the same total and an earlier opener beats a
  // later one, so the winner doesn't depend on which thread ends first.
  struct Standing {
    Cost total = kUnwinnable;
    bool is_draft = false;
    int opener = -1;

    auto operator<=>(const Standing&) const = default;
  };

  void draft(const Position& start, std::span<const int> columns, const Stop& stop);
  void prove(const Position& start, std::span<const int> columns, Search& search);
  Cost lower_bound(const Position& start, std::span<const int> columns, Search& search) const;
  Cost limit_for(int opener, bool is_draft) const;
  void offer_first_draft(const Strategy& games);
  void offer(Standing standing, Strategy games);

  const Lexicon& lexicon_;
  const OptimalRequest request_;

  mutable std::mutex mutex_;  // guards the rest
  Standing best_;
  OptimalResult result_;
};

}  // namespace neurowordle::solver
