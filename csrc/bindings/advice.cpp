#include "advice/adviser.hpp"
#include "bindings/areas.hpp"
#include "bindings/lexicon.hpp"
#include "bindings/supervise.hpp"

namespace neurowordle::bindings {
namespace {

using namespace py::literals;
using namespace advice;
using solver::Lexicon;
using solver::PatternTable;
using solver::Stop;

std::unique_ptr<Adviser> make_adviser(const Lexicon& lexicon, const AnyBoard& board,
                                      Cost loss_price, int threads) {
  const py::gil_scoped_release released;
  require(0 <= loss_price && loss_price <= kMaxLossPrice, "the price of a loss is out of range");
  const int turns = turns_left(lexicon, board);
  return std::make_unique<Adviser>(PatternTable::of_board(lexicon, board, threads), turns,
                                   loss_price, threads);
}

template <typename Work>
auto interruptibly(const Work& work) {
  return supervise(work, std::nullopt, [] {});
}

}  // namespace

void init_advice(py::module_& module) {
  module.attr("MAX_LOSS_PRICE") = kMaxLossPrice;

  py::class_<Adviser>(module, "Adviser")
      .def(py::init(&make_adviser), py::keep_alive<1, 2>(), "lexicon"_a, "board"_a, "loss_price"_a,
           "threads"_a)
      .def(
          "find_best",
          [](Adviser& self, int64_t budget) {
            return interruptibly([&](const Stop& stop) { return self.find_best(budget, stop); });
          },
          "budget"_a)
      .def(
          "appraise",
          [](Adviser& self, const std::vector<AnyWord>& words, int64_t budget) {
            const std::vector<int> columns = columns_of(self.table(), words);
            interruptibly([&](const Stop& stop) { self.appraise(columns, budget, stop); });
          },
          "words"_a, "budget"_a)
      .def(
          "extend_to",
          [](Adviser& self, int count) {
            interruptibly([&](const Stop& stop) { self.extend_to(count, stop); });
          },
          "count"_a)
      .def("ranking", [](const Adviser& self) {
        py::list rows;
        for (const Appraisal& guess : self.ranking()) {
          const auto [cost, lost] = guess.outcome;
          const double total = double(self.total_weight());
          rows.append(py::make_tuple(self.table().word(guess.column),
                                     double(cost - lost * self.loss_price()) / total,
                                     double(lost) / total, guess.is_exact()));
        }
        return rows;
      });
}

}  // namespace neurowordle::bindings
