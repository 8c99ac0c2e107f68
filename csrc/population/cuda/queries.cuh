// Lists a level's queries, if the pass has shaping.
#pragma once

#include "population/cuda/genome_block.cuh"

namespace neurowordle::cuda {

// The whole block calls this once its games stand on the nodes of `depth`. The queries follow the
// order of the nodes, so that cousins stay close. `scratch` is shared memory that is free by now.
__device__ inline void list_queries(const GenomeBlock& genome, int depth, Span nodes, int* scratch,
                                    int scratch_size) {
  const Pass& pass = genome.pass;
  const int width = pass.query_widths[depth];
  if (width == 0) return;
  // For each node, the number of its games, and later the next free place among its queries.
  int* places =
      nodes.count <= scratch_size ? scratch : reinterpret_cast<int*>(pass.branches + nodes.first);
  const auto for_each_own_game = [&](const auto& task) {
    genome.for_each(pass.game_count, [&](int index) {
      const int answer = genome.answer(index).action;
      const Game game = load_whole(genome.game(index));
      if (game.state == Game::State::kPlaying && depth >= genome.first_own_depth(index)) {
        task(atomicAdd(&places[game.node - nodes.first], 1), answer);
      }
    });
  };

  __syncthreads();
  genome.for_each(nodes.count, [&](int node) { places[node] = 0; });
  __syncthreads();
  for_each_own_game([](int, int) {});
  __syncthreads();

  const Span own = genome.consecutive_share(nodes.count);
  int count = 0;
  for (int i = own.first; i < own.first + own.count; ++i) count += ceil_div(places[i], width);
  int query = genome.claim(query_list(depth), count).own;
  for (int i = own.first; i < own.first + own.count; ++i) {
    const int end = query + ceil_div(places[i], width);
    places[i] = query * width;
    for (; query < end; ++query) store_whole(Query::about(nodes.first + i), pass.queries[query]);
  }
  __syncthreads();
  for_each_own_game([&](int place, int answer) {
    pass.queries[place / width].answers[place % width] = int16_t(answer);
  });
}

}  // namespace neurowordle::cuda
