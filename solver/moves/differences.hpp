// The options of a position as those of a neighbour, with a few gained and a few lost.
//
// Take "a - k, b + j for k, j if 1 <= j < k". From a - 1, the same target is reached with k - 1.
// That step changes only the condition j < k, so what is gained is where it holds with no room:
//
//   b + 3 | x o          x   the options of (a - 1, b)
//   b + 2 | x x o        o   those that (a, b) gains: "a - j - 1, b + j for j if j >= 1"
//   b + 1 | x x x o
//   b     | . . . . . @
//
// That is a case with one unknown fewer, so it is treated likewise. Its neighbour is (a - 1, b +
// 1), and it gains one position. A condition that the step tightens gives a loss in the same way.
//
// Each such case is a *part*. A *line* is the positions that differ by multiples of its step, and
// an engine keeps one summary of the part's options for each line.
#pragma once

#include "solver/moves/descent.hpp"
#include "solver/moves/unknowns.hpp"

namespace retronim::moves {

// All is worked out for a piece of a row at once. Its first position is given, and so is the last
// offset: the positions are those plus 0, 1, .. times the row's direction.
inline constexpr size_t kOffset = kFirstTarget;
inline constexpr size_t kLastOffset = kFirstTarget + 1;

// The offsets at which some bounds on the position hold.
class RowBounds {
 public:
  RowBounds() = default;
  RowBounds(const System& bounds, const Form& row);

  Range at(const Assignment& values) const {
    Range offsets{0, values[kLastOffset]};
    for (const Bound& bound : bounds_) bound.narrow(values, offsets.low, offsets.high);
    return offsets;
  }

 private:
  std::vector<Bound> bounds_;
};

// Some options of each position.
struct Options {
  std::vector<Loops> few;     // their results are the target and then the offset
  std::vector<size_t> parts;  // by their numbers

  bool empty() const { return few.empty() && parts.empty(); }
};

struct Part {
  Loops all;         // of the options, at one position
  RowBounds here;    // elsewhere it has none
  RowBounds before;  // elsewhere the neighbour has none
  Options gained;
  Options lost;

  // Other parts with the same options, each for some of the positions at which lines begin.
  std::vector<size_t> beginnings;

  // The step raises `place` by `period`, and leaves the forms `across` alone. So those and the
  // remainder of the place tell the lines apart. Their values lie in a box, and meet some bounds.
  Form place;
  u64 period = 1;
  System across;
  Position across_max;
  System across_bounds;
  bool is_along_row = false;      // then the row's lines are all that need be kept
  bool wants_whole_rows = false;  // since to begin within one would cost too much
  bool is_independent = false;    // of all else in the row, so that it may go ahead
};

inline constexpr double kManyOptions = 64;  // to take singly at each position

class Differences {
 public:
  // Any summary can lose single options. With `subtracts` it can lose a whole part, and gain one
  // beside a loss. The sector and the bounds must outlive this, all of which may throw TooLarge.
  Differences(const Sector& sector, std::span<const u64> max, bool subtracts);

  // Adds a case whose conditions keep its target in the region. Returns its work at a position.
  // Or it adds nothing, if the options are many and have no such description.
  std::optional<double> add(const Case& move);

  // Roughly how many options a case has where it has any, and at what share of the positions.
  double size_of(const Case& move) const;
  double share_of(const Case& move) const;

  Options moves;
  std::vector<Part> parts;  // each after those that it names
  double work = 0;          // at a position, in single options
  double widest = 0;        // the most single options that a position may have to take

 private:
  struct Step;

  // What is asked of the options that go into a summary.
  struct Use {
    bool is_counted = false;  // it loses some again, so each must come as often as it will go
    bool takes_parts = true;
  };

  double add(const Case& whole, const System& where, Use use, Options& to);
  double add_part(Case move, const System& given, double size, Use use, Options& to);
  double try_step(const Case& move, const System& where, double size, Use use, const Step& step);
  std::vector<Step> steps_for(const Case& move, const System& where, double size) const;
  double line_length(const Form& step, const System& where) const;
  void number_lines(Part& part, const Form& step, const System& where) const;

  const Sector& sector_;
  std::span<const u64> max_;
  bool subtracts_;
  std::vector<Assignment> samples_;
  u64 attempts_ = 0;
  u64 depth_ = 0;
};

}  // namespace retronim::moves
