#include "population/cuda/evaluator.cuh"

#include "population/cuda/embedding.cuh"

namespace neurowordle::cuda {
namespace {

constexpr size_t kBudget = size_t{2} << 30;  // bytes
constexpr size_t kLargestGridHeight = 65535;

size_t bytes_per_genome(int games, int levels, int action_count, bool shares_tail, bool is_plain) {
  return Workspace::bytes_per_genome(games, levels, is_plain) +
         (shares_tail ? 0 : embedding_tiles(action_count) * sizeof(SharedTile));
}

int genomes_per_pass(int genomes, size_t bytes_each) {
  const int most = int(std::min(kBudget / bytes_each, kLargestGridHeight));
  return ceil_div(genomes, ceil_div(genomes, most));
}

}  // namespace

Evaluator::Evaluator(const PopulationSpec& spec, Slots genomes, int multiprocessors,
                     const Stream& stream)
    : spec_(spec), multiprocessors_(multiprocessors), stream_(stream) {
  const Vocabulary& words = spec.vocabulary;
  Pass& pass = population_;
  const Half* tail;
  std::tie(pass.answers, pass.answer_actions, pass.actions, pass.filter.statements, tail) =
      vocabulary_.send(stream, std::span(words.answers), std::span(words.answer_actions),
                       std::span(words.actions), std::span(words.statements),
                       std::span(spec.shared_tail));
  pass.genomes = genomes.genes;
  pass.slot_size = genomes.size;
  pass.answer_count = int(words.answers.size());
  if (spec.shares_tail()) {
    embed({pass.actions, tail, spec.action_count()}, nullptr, 0, 1,
          embeddings_.reserve(embedding_tiles(spec.action_count())), stream);
    pass.embeddings = embeddings_.data();
  }
}

size_t Evaluator::workspace_bytes(int genomes, int games, int action_count, bool shares_tail) {
  // Trees and embeddings share the budget in one evaluation, but each keeps its room for the next.
  const size_t trees = Workspace::bytes_per_genome(games, kMaxTurns, false);
  const size_t embeddings =
      bytes_per_genome(games, kMaxTurns, action_count, shares_tail, false) - trees;
  return std::min(genomes * trees, kBudget) + std::min(genomes * embeddings, kBudget);
}

void Evaluator::evaluate(const Evaluation& request, const CourseTable& courses,
                         const Outputs& outputs) {
  const auto [results, games, by_turn] = outputs;
  aside_.wait();  // it is idle, unless an error ended the last evaluation
  const int total = int(results.size());
  const int share = genomes_per_pass(
      total, bytes_per_genome(request.games, courses.courses().levels(), request.action_count,
                              spec_.shares_tail(), request.is_plain()));
  for (int first = 0; first < total; first += share) {
    const int count = std::min(share, total - first);
    Pass pass = prepare(request, courses, first, count);
    workspace_.attach(pass, request, !games.empty());
    run(pass);
    stream_.download(pass.results, count, &results[first]);
    if (pass.by_turn) stream_.download(pass.by_turn, count, &by_turn[first]);
    if (pass.records) {
      const size_t each = request.games;
      stream_.download(pass.records, count * each, &games[first * each]);
    }
  }
}

// Sends down the request for `count` of its genomes.
Pass Evaluator::prepare(const Evaluation& request, const CourseTable& courses, int first,
                        int count) {
  const size_t stride = request.answer_stride();
  Pass pass = population_;
  pass.courses = courses.courses();
  std::tie(pass.slots, pass.game_answers, pass.courses.openers, pass.courses.starts) =
      request_.send(stream_, request.genomes.subspan(first, count),
                    request.answers.subspan(first * stride, (count - 1) * stride + request.games),
                    courses.openers(first, count), courses.starts(first, count));
  pass.genome_count = count;
  pass.game_count = request.games;
  pass.answer_stride = int(stride);
  pass.filter.action_count = request.action_count;
  pass.mask = request.mask;
  pass.shaping = request.shaping;

  if (!spec_.shares_tail()) {
    pass.embedding_stride = embedding_tiles(request.action_count);
    embed({pass.actions, pass.genomes + kNetworkSize, request.action_count}, pass.slots,
          pass.slot_size, count, embeddings_.reserve(count * pass.embedding_stride), stream_);
    pass.embeddings = embeddings_.data();
  }
  return pass;
}

// The deep levels have few boards, and wait for memory. So the early misses, which are most of
// them, are ranked meanwhile.
void Evaluator::run(const Pass& pass) const {
  plant(pass, stream_);
  const int levels = pass.courses.levels();
  for (int depth = 0; depth < levels; ++depth) {
    forward(pass, depth, stream_);
    // The empty board always gets a choice, since the result names it.
    if (depth == 0 || depth >= pass.courses.fewest_forced) {
      choose(pass, depth, multiprocessors_, stream_);
    }
    (courses_differ(pass, depth) ? follow_courses : advance)(pass, depth, stream_);
    if (pass.shaping && depth == std::min(kEarlyMisses.last_depth, levels - 1)) {
      list_misses(pass, kEarlyMisses, stream_);
      aside_.follow(stream_);
      rank(pass, kEarlyMisses, multiprocessors_, aside_);
    }
  }
  if (pass.shaping && levels > kLateMisses.first_depth) {
    list_misses(pass, kLateMisses, stream_);
    rank(pass, kLateMisses, multiprocessors_, stream_);
  }
  if (pass.shaping) stream_.follow(aside_);
  tally(pass, stream_);
}

}  // namespace neurowordle::cuda
