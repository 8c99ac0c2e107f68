#include "population/cuda/workspace.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kMostQueriesOfGame = kMaxTurns - 1;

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

void Workspace::attach(Pass& pass, const Evaluation& request, bool keeps_records) {
  const bool has_starts = request.start_width > 0;
  const size_t genomes = pass.genome_count;
  const size_t games = genomes * pass.game_count;
  const size_t nodes =
      genomes * most_nodes_above(pass.courses.levels(), pass.game_count, has_starts);
  for (int depth = 0; depth < kMaxTurns; ++depth) {
    pass.list_starts[depth] =
        pass.genome_count * most_nodes_above(depth, pass.game_count, has_starts);
  }
  for (int depth = 1; depth < kMaxTurns; ++depth) {
    pass.list_starts[query_list(depth)] = (depth - 1) * int(games);
  }
  pass.nodes = nodes_.reserve(nodes);
  pass.encodings = encodings_.reserve(nodes);
  pass.policies = policies_.reserve(nodes);
  pass.choices = choices_.reserve(nodes);
  pass.branches = branches_.reserve(nodes);
  pass.spans = spans_.reserve(kListCount * (1 + genomes));
  pass.games = games_.reserve(games);
  pass.queries = pass.shaping ? queries_.reserve(games * kMostQueriesOfGame) : nullptr;
  const int kept_sums = most_trunk_sums(pass.game_count, pass.courses.levels());
  pass.trunk_sums = kept_sums > 0 ? trunk_sums_.reserve(genomes * kept_sums) : nullptr;
  pass.bundles = bundles_.reserve(genomes * ceil_div(pass.game_count, Bundle::kMostNodes));
  pass.bundle_counts = bundle_counts_.reserve(kMaxTurns);
  pass.records = keeps_records ? records_.reserve(games) : nullptr;
  pass.by_turn = request.by_turn ? by_turn_.reserve(genomes) : nullptr;
  const size_t slots = request.is_plain() ? 0 : genomes * global_board_slots(pass.game_count);
  pass.board_keys = board_keys_.reserve(slots);
  pass.board_marks = board_marks_.reserve(slots);
}

}  // namespace neurowordle::cuda
