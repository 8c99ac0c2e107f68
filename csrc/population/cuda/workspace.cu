#include "population/cuda/workspace.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kMostMissesInGame = kMaxTurns - 1;

int most_nodes_above(int depth, int games) {
  return depth == 0 ? 0 : most_nodes_above(depth - 1, games) + widest_level(depth - 1, games);
}

}  // namespace

size_t Workspace::bytes_per_genome(int games) {
  constexpr size_t kPerNode =
      sizeof(Node) + 2 * sizeof(StoredRow) + sizeof(Choice) + sizeof(Branches);
  constexpr size_t kPerGame =
      sizeof(Game) + kMostMissesInGame * sizeof(Miss) + sizeof(GameRecord) + sizeof(int32_t);
  return most_nodes_above(kMaxTurns, games) * kPerNode + games * kPerGame +
         kListCount * sizeof(Span) + sizeof(GenomeResult);
}

void Workspace::attach(Pass& pass, bool keeps_records) {
  const size_t genomes = pass.genome_count;
  const size_t games = genomes * pass.game_count;
  const size_t nodes = genomes * most_nodes_above(kMaxTurns, pass.game_count);
  for (int depth = 0; depth < kMaxTurns; ++depth) {
    pass.list_starts[depth] = pass.genome_count * most_nodes_above(depth, pass.game_count);
  }
  pass.list_starts[kEarlyMisses.list] = 0;
  pass.list_starts[kLateMisses.list] =
      (kLateMisses.first_depth - kEarlyMisses.first_depth) * int(games);
  pass.nodes = nodes_.reserve(nodes);
  pass.encodings = encodings_.reserve(nodes);
  pass.policies = policies_.reserve(nodes);
  pass.choices = choices_.reserve(nodes);
  pass.branches = branches_.reserve(nodes);
  pass.spans = spans_.reserve(kListCount * (1 + genomes));
  pass.games = games_.reserve(games);
  pass.misses = pass.shaping ? misses_.reserve(games * kMostMissesInGame) : nullptr;
  pass.results = results_.reserve(genomes);
  pass.records = keeps_records ? records_.reserve(games) : nullptr;
}

}  // namespace neurowordle::cuda
