#include "helpers.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "solver/games/box_game.hpp"
#include "solver/games/catalogue.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/parallel.hpp"
#include "solver/values/kernels.hpp"

namespace retronim {
namespace {

std::string compare_step(const Solved& step, Index from, const Task& task,
                         const std::vector<Value>& expected) {
  if (from == step.end) return "";
  from = saturating_sub(from, task.overlap);
  return compare_values(step.read, from, step.end - from, task.columns, expected);
}

}  // namespace

std::string compare_values(const ValueReader& read, Index first, u64 count, const Columns& columns,
                           const std::vector<Value>& expected) {
  Block block;
  block.read(read, columns, first, count);
  for (const Column column : listed(columns)) {
    for (Index index = first; index < first + count; ++index) {
      const u32 found = block.values[column][index - first];
      if (found == expected[index][column]) continue;
      return fmt::format("{} at index {} is {}, not {}", name_of(column), index, found,
                         expected[index][column]);
    }
  }
  return "";
}

Problem make_problem(std::string_view game, const SpaceRequest& request, Play play) {
  Problem problem{parse_game(game), nullptr, play};
  problem.space = problem.game->space(request);
  return problem;
}

Structure stating(const std::vector<LineMove>& lines) {
  moves::BoxMoves stated;
  for (const LineMove& line : lines) stated.cases.push_back(moves::subtracting(line));
  return {OnCases{{}, [stated](u64) { return stated; }}};
}

Problem box_problem(std::string name, Structure structure,
                    std::function<void(PositionView, PositionSink)> options,
                    const std::vector<u64>& max, Play play) {
  struct AnyGame : BoxGame {
    using BoxGame::BoxGame;
    std::function<void(PositionView, PositionSink)> moves;

    void options(const SpaceRequest& /*space*/, PositionView position,
                 PositionSink emit) const override {
      moves(position, emit);
    }
  };
  const auto game = std::make_shared<AnyGame>(std::move(name), std::move(structure));
  game->moves = std::move(options);
  return {game, std::make_shared<Box>(max), play};
}

std::string random_code(Random& random) {
  const auto digits = [&](u64 count) {
    std::string text;
    for (u64 i = 0; i < count; ++i) {
      text +=
          random.between(0, 5) > 0
              ? std::to_string(random.between(0, 7))
              : random.pick<std::string>({"4!", "7!", "6=", "8", "f", "c?", "b!", "8=", "j", "*="});
    }
    return text;
  };
  const std::string code = random.pick<std::string>({"0.", "0.", "0.", "0.", "4.", "4!.", "c."}) +
                           digits(random.between(1, 4));
  return random.between(0, 5) > 0 ? code : code + "[" + digits(random.between(1, 2)) + "]";
}

std::string first_difference(EngineMaker make, const Task& task, const std::vector<Value>& expected,
                             bool interrupt) {
  auto engine = make();
  engine->start();
  Index checked = 0;
  for (Solved step = engine->advance(Job());;) {
    const bool last = step.end == expected.size();
    std::unique_ptr<Engine> old;
    if (interrupt && !last) {
      Message archive;
      engine->checkpoint(archive);
      archive = std::move(archive).turned();
      old = std::exchange(engine, make());
      engine->start();
      engine->checkpoint(archive);
    }
    // A step must stay readable while the next is taken.
    Solved next = last ? Solved() : engine->advance(Job());
    std::string difference = compare_step(step, checked, task, expected);
    if (last || !difference.empty()) return difference;
    checked = step.end;
    step = std::move(next);
  }
}

void on_every_machine(FunctionRef<void(u64 seed)> work) {
  force_vector_target(0);
  u64 seed = 0;
  for (const i64 target : vector_targets()) {
    force_vector_target(target);
    for (const unsigned threads : {1U, 2U, 8U}) with_threads(threads, [&] { work(++seed); });
  }
  force_vector_target(0);
}

std::string error_of(FunctionRef<void()> work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "retronim-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw FileError("cannot make {}", name);
  root_ = name;
}

ScratchFolder::~ScratchFolder() { std::filesystem::remove_all(root_); }

std::string read_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

void write_file(const std::string& path, std::string_view text) {
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  std::ofstream(path, std::ios::binary) << text;
}

}  // namespace retronim
