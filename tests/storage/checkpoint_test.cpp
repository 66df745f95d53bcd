#include "storage/io/checkpoint.hpp"

#include <gtest/gtest.h>

#include "helpers.hpp"
#include "solver/support/parallel.hpp"

namespace retronim {
namespace {

TEST(Checkpoint, ZerosTakeNoRoomAndComeBackInAnyPieces) {
  const ScratchFolder folder;
  Random random(1);
  std::vector<u8> saved(u64{1} << 24);
  for (int run = 0; run < 100; ++run)
    std::fill_n(&saved[random.between(0, saved.size() - 999)], random.between(1, 999), run + 1);
  std::fill_n(&saved[12345], 1'500'000, 7);
  const auto in_pieces = [&](std::vector<u8>& bytes, Archive& archive) {
    for (u64 at = 0, size = 0; at < bytes.size(); at += size) {
      size = std::min(bytes.size() - at, random.between(0, random.pick<u64>({9, 999, 3'000'000})));
      archive.array(&bytes[at], size);
    }
  };
  Checkpoint checkpoint("job", folder / "t", {}, Job());
  checkpoint.save([&](Archive& archive) { in_pieces(saved, archive); });
  EXPECT_LT(std::filesystem::file_size(folder / "t.checkpoint"), 1'700'000U);
  std::vector<u8> loaded(saved.size(), 9);
  ASSERT_TRUE(checkpoint.restore([&](Archive& archive) { in_pieces(loaded, archive); }));
  EXPECT_TRUE(loaded == saved);
}

TEST(Checkpoint, DrivesWorkThatAsksFromAllThreads) {
  const ScratchFolder folder;
  u64 saves = 0;
  Checkpoint checkpoint("job", folder / "t", {.every_seconds = 0, .on_saved = [&] { ++saves; }},
                        Job());
  with_threads(4, [&] {
    checkpoint.drive(
        [](Archive&) {},
        [](const Job& job) { parallel_for(12, [&](u64) { job.throw_if_stopped(); }); });
  });
  EXPECT_EQ(saves, 11U);  // each call gets past one more of the twelve questions
}

}  // namespace
}  // namespace retronim
