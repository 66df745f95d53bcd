#include <gtest/gtest.h>

#include "helpers.hpp"
#include "storage/formats/stored_table.hpp"
#include "storage/table_writer.hpp"

namespace retronim {
namespace {

Summary store(const Problem& problem, const Columns& columns, const std::string& path,
              u64 memory = kHuge) {
  Tabulation tabulation(problem, columns, memory);
  return write_table(tabulation, {path, true}, Job());
}

TEST(Table, HasTheSameBytesOnAnyThreadsVectorsAndMemory) {
  const ScratchFolder folder;
  // The first chunks of this box hold bytes, and the later ones need more.
  const Problem problem = make_problem("nim", {.max = {300, 30, 69}}, Play::Misere);
  for (const Columns& columns : {kOutcomes, kEverything}) {
    store(problem, columns, folder / "first.h5");
    on_every_machine([&](u64 seed) {
      store(problem, columns, folder / "again.h5", seed % 2 == 0 ? kHuge : 0);
      EXPECT_TRUE(read_file(folder / "again.h5") == read_file(folder / "first.h5"));
    });
  }
}

TEST(Table, StoresValuesNoWiderThanTheyNeed) {
  const ScratchFolder folder;
  for (const auto& [max, width] : {std::pair{255U, 8U}, {256U, 16U}, {65'536U, 32U}}) {
    store(make_problem("nim", {.max = {1, max}}), kGrundy, folder / "t.h5");
    EXPECT_EQ(StoredTable(folder / "t.h5", Job()).width(Column::Grundy), width);
  }
}

TEST(Table, RecordsAFailedCheck) {
  const ScratchFolder folder;
  const Structure one_more =
      stating({LineMove::ray({1, 0}), LineMove::ray({0, 1}), LineMove::single({9, 9})});
  store(box_problem("nim", one_more, {}, {9, 9}, Play::Normal), kGrundy, folder / "t.h5");
  const Verdict verdict = StoredTable(folder / "t.h5", Job()).summary().theory;
  EXPECT_EQ(verdict.status(), "failed");
  EXPECT_EQ(verdict.mismatches, 1U);
  EXPECT_EQ(verdict.first_mismatch, "9,9");
}

}  // namespace
}  // namespace retronim
