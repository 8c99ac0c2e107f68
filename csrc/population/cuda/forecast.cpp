#include "population/cuda/forecast.hpp"

#include <algorithm>

namespace neurowordle::cuda {

QueryWidths Forecast::query_widths(const Evaluation& request) const {
  QueryWidths widths{};
  for (int depth = 1; request.shaping && depth < kMaxTurns; ++depth) {
    const float usual = depth == 1 ? 2 : 1;
    const float games = request.games == games_ ? games_on_board_[depth] : usual;
    // A wider query saves products, and wastes comparisons on the places that stay empty.
    widths[depth] = games >= 3 ? 3 : games >= 1.7f ? 2 : 1;
  }
  return widths;
}

void Forecast::learn(int games, std::span<const GenomeResult> results) {
  constexpr size_t kSamples = 16;
  if (int(results.size()) < many_genomes_) return;
  games_ = games;
  games_on_board_ = {};
  for (size_t sample = 0; sample < kSamples; ++sample) {
    const GenomeResult& result = results[sample * results.size() / kSamples];
    int playing = games_;
    for (int depth = 0; depth < kMaxTurns; ++depth) {
      const int boards = std::max(result.boards_by_turn[depth], 1);
      games_on_board_[depth] += float(playing) / float(boards * kSamples);
      playing -= result.histogram[depth] + result.stopped[depth];
    }
  }
}

}  // namespace neurowordle::cuda
