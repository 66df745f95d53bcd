// How a P-position strikes out its parents, by the linear cases of the moves.
//
// The parents of y by one case usually fill whole rays. Those by "a - k, b - k" are y + k(1,1). So
// one bit stands for a ray: a *sieve* has a bit for each line in the ray's direction, and it is set
// from the moment that the ray begins. A row of the box then meets a row of each sieve.
//
// In Chomp the parents of (x,x,c) by a bite in the first row are all (a,b,c) with a > x and b >= x.
// They fill the rays along a, one for each b. Those begin on the face a = b of the region, where
// the parents are again one ray, along (1,1,0). So the P-position sets one bit in a sieve of that
// face, and each line that begins there *inherits* it.
//
// A strike is made as soon as its P-position is found, if no row that is still to come could be
// misled by it. Otherwise it has a *delay*: "a - k for k >= 2" is struck two rows later. Parents
// that fill no ray, such as a knight's, are struck in just the row where they lie.
#pragma once

#include "solver/engines/rows/axes.hpp"

namespace retronim::rows {

struct Ray {
  moves::Form step;
  moves::System guard;  // the sieve counts only at the positions that meet this

  // Its lines are those that meet this: the region, or a face of it.
  moves::System region;

  // For a face: the sieve that inherits from this one.
  std::optional<size_t> heir;

  // The first axis along which it moves.
  size_t lead() const;

  bool operator==(const Ray&) const = default;
};

// Its variables are the row at which it is made, and then the last entry of the P-position.
struct Strike {
  static constexpr size_t kInRow = ~size_t{0};

  size_t sieve = kInRow;
  Point delay{};
  moves::System guards;  // elsewhere there is no parent

  // Loops over a parent on each ray. Without them there is one parent, in this very row, and that
  // is its last entry.
  moves::Form entry;
  std::optional<moves::Loops> parents;

  bool is_delayed() const { return delay != kOrigin; }
};

// The lines in that direction that meet the region, as bounds that do not change along them.
moves::System lines_through(const moves::System& region, const moves::Form& step, size_t row_axis);

// All of it may throw TooLarge.
class Strikes {
 public:
  // Both must outlive this.
  Strikes(const Axes& axes, const moves::System& region);

  // Adds a case whose targets lie in the region, and come before their parents. Returns false if
  // its parents cannot be struck.
  bool add(const moves::Case& move) { return add(move, {.region = region_}); }

  // Whether two rows leave each other alone if one is in a later plane, and the other further
  // along the cut axis. Then such tiles can be solved side by side.
  bool is_monotone = true;

  std::vector<Ray> rays;  // one for each sieve
  std::vector<Strike> all;

  // Moves with few options that lie ever further back, as in a // 2. They strike nothing: an entry
  // that is left free looks them up.
  std::vector<moves::Loops> looked_up;

 private:
  // A case as it is struck: the conditions that hold all along its ray.
  struct Attempt {
    moves::Case move;
    Point delay;
    std::optional<Ray> ray;
    std::vector<Strike> strikes;
  };

  // `home` has the region of the parents, and the heir.
  bool add(const moves::Case& whole, const Ray& home);
  bool add_along(const moves::Case& move, const Ray& home, const moves::Form& direction,
                 const Point& least);
  std::optional<Attempt> attempt(const moves::Case& move, Ray ray, const moves::Form& direction,
                                 const Point& delay) const;
  bool holds_from_then_on(const moves::System& facts, const moves::Case& move, const Point& delay,
                          const moves::Form& bound) const;
  bool add_to_faces(const Attempt& attempt);
  bool add_to_face(moves::Case move, const Ray& face);
  std::vector<Strike> strikes_of(const moves::Case& move, const Point& delay,
                                 const std::optional<Ray>& ray) const;
  size_t sieve_along(const Ray& ray);
  void take(const Attempt& attempt);

  const Axes& axes_;
  const moves::System& region_;
  moves::System rows_;  // what the region says of all axes but the last
};

}  // namespace retronim::rows
