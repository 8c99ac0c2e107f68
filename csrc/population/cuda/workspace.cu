#include "population/cuda/workspace.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kMostQueriesOfGame = kMaxTurns - 1;
constexpr int kCountsInCacheLine = 32;  // so that the atomics of two passes never meet
static_assert(kCountsInCacheLine >= kMaxTurns);

int most_nodes_above(int depth, int games, bool has_starts) {
  return depth == 0 ? 0
                    : most_nodes_above(depth - 1, games, has_starts) +
                          widest_level(depth - 1, games, has_starts);
}

// With more games, even a good network has too many nodes at the last depth but one.
int most_trunk_sums(int games, int levels) {
  constexpr int kMostGames = 1024;
  return games <= kMostGames && levels == kMaxTurns ? std::min(games, TrunkSums::kMostForGenome)
                                                    : 0;
}

}  // namespace

size_t Workspace::bytes_per_genome(int games, int levels, bool is_plain) {
  constexpr size_t kPerNode =
      sizeof(Node) + 2 * sizeof(StoredRow) + sizeof(Choice) + sizeof(Branches);
  constexpr size_t kPerGame =
      sizeof(Game) + kMostQueriesOfGame * sizeof(Query) + sizeof(GameRecord) + sizeof(int32_t);
  const size_t for_courses = global_board_slots(games) * (sizeof(uint64_t) + sizeof(uint32_t)) +
                             games * kTurnSlots * sizeof(Guess) + sizeof(TurnFigures);
  return most_nodes_above(levels, games, !is_plain) * kPerNode + games * kPerGame +
         ceil_div(games, Bundle::kMostNodes) * sizeof(Bundle) + kListCount * sizeof(Span) +
         most_trunk_sums(games, levels) * sizeof(TrunkSums) + sizeof(GenomeResult) +
         (is_plain ? 0 : for_courses);
}

size_t Workspace::bytes_of_trunk_sums(int games) {
  return std::min(games, TrunkSums::kMostForGenome) * sizeof(TrunkSums);
}

void Workspace::attach(std::span<Pass> passes, const Evaluation& request, bool keeps_records) {
  // A pass's part of a buffer has `each` values for each of its genomes, and `extra` more.
  const auto share_out = [&]<typename T>(DeviceBuffer<T>& buffer, T* Pass::* part, size_t each,
                                         size_t extra = 0) {
    size_t total = 0;
    for (const Pass& pass : passes) total += pass.genome_count * each + extra;
    T* next = total > 0 ? buffer.reserve(total) : nullptr;
    for (Pass& pass : passes) {
      pass.*part = next;
      next += pass.genome_count * each + extra;
    }
  };
  const bool has_starts = request.start_width > 0;
  const int games = request.games, levels = passes[0].courses.levels();
  const int nodes = most_nodes_above(levels, games, has_starts);
  const int board_slots = request.is_plain() ? 0 : global_board_slots(games);
  share_out(nodes_, &Pass::nodes, nodes);
  share_out(encodings_, &Pass::encodings, nodes);
  share_out(policies_, &Pass::policies, nodes);
  share_out(choices_, &Pass::choices, nodes);
  share_out(branches_, &Pass::branches, nodes);
  share_out(spans_, &Pass::spans, kListCount, kListCount);
  share_out(games_, &Pass::games, games);
  share_out(queries_, &Pass::queries, request.shaping ? games * kMostQueriesOfGame : 0);
  share_out(trunk_sums_, &Pass::trunk_sums, most_trunk_sums(games, levels));
  share_out(bundles_, &Pass::bundles, ceil_div(games, Bundle::kMostNodes));
  share_out(bundle_counts_, &Pass::bundle_counts, 0, kCountsInCacheLine);
  share_out(records_, &Pass::records, keeps_records ? games : 0);
  share_out(by_turn_, &Pass::by_turn, request.by_turn ? 1 : 0);
  share_out(board_keys_, &Pass::board_keys, board_slots);
  share_out(board_marks_, &Pass::board_marks, board_slots);

  for (Pass& pass : passes) {
    for (int depth = 0; depth < kMaxTurns; ++depth) {
      pass.list_starts[depth] = pass.genome_count * most_nodes_above(depth, games, has_starts);
    }
    for (int depth = 1; depth < kMaxTurns; ++depth) {
      pass.list_starts[query_list(depth)] = (depth - 1) * pass.genome_count * games;
    }
  }
}

}  // namespace neurowordle::cuda
