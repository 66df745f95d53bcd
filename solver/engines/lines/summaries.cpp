#include "solver/engines/lines/summaries.hpp"

#include <cstring>

#include "solver/support/parallel.hpp"

namespace retronim::lines {
namespace {

void for_each_ray(auto& plan, const auto& visit) {
  for (auto* moves : {&plan.crossings, &plan.row_rays}) {
    for (auto& move : *moves) {
      if (move.is_ray()) visit(move);
    }
  }
}

// The lines of a ray along axis 0 that start in some planes, and in the intercepts [from, to).
BitRange in_intercepts(const Evaluator& evaluator, u64 array, const PlannedMove& ray, u64 residue,
                       u64 from, u64 to) {
  const u64 first = residue * ray.weight[0] + (from - ray.intercepts.first_kept) * ray.weight[1];
  return evaluator.summaries(array, ray.intercepts.first_line + first, (to - from) * ray.weight[1]);
}

void empty_lines(const Evaluator& evaluator, u64 first, u64 end) {
  const u64 arrays = evaluator.arrays();
  const u64 bits = arrays * evaluator.summaries(arrays - 1, first, 1).size;
  parallel_ranges(first, end, round_up(divide_up(u64{1} << 21, bits), 64), [&](u64 from, u64 to) {
    for (u64 array = 0; array < arrays; ++array) {
      const BitRange range = evaluator.summaries(array, from, to - from);
      std::memset(range.bytes(), 0, range.size / 8);
    }
  });
}

void move_intercepts_up(const Evaluator& evaluator, const PlannedMove& ray, u64 by) {
  const RayIntercepts& intercepts = ray.intercepts;
  parallel_for(evaluator.arrays() * ray.period, [&](u64 i) {
    const BitRange kept =
        in_intercepts(evaluator, i / ray.period, ray, i % ray.period, intercepts.first_kept,
                      intercepts.first_kept + intercepts.kept);
    const u64 fresh = kept.size / intercepts.kept * std::min(by, intercepts.kept) / 8;
    std::memmove(kept.bytes() + fresh, kept.bytes(), kept.size / 8 - fresh);
    std::memset(kept.bytes(), 0, fresh);
  });
}

}  // namespace

void ready_lines(Plan& plan, const Evaluators& evaluators, u64 plane) {
  for (const auto& evaluator : evaluators) {
    empty_lines(*evaluator, plan.lasting_lines, plan.crossing_lines);
    empty_lines(*evaluator, std::max(plan.lasting_lines, plan.crossing_lines), plan.lines);
  }
  for (PlannedMove& ray : plan.crossings) {
    const u64 by = ray.intercepts.drift > 0 ? plan.slide(ray, plane) : 0;
    for (size_t i = 0; by > 0 && i < evaluators.size(); ++i)
      move_intercepts_up(*evaluators[i], ray, by);
  }
}

void list_crossing_lines(const Plan& plan, const Evaluator& evaluator, u64 arrays, u64 cut,
                         u64 from, u64 to, BitRanges& ranges) {
  for_each_ray(plan, [&](const PlannedMove& ray) {
    for (u64 array = 0; array < arrays; ++array) {
      if (ray.pivot == 1)
        ranges.push_back(
            evaluator.summaries(array, ray.intercepts.first_line, ray.intercepts.lines));
      for (u64 residue = 0; ray.intercepts.drift > 0 && residue < ray.period; ++residue) {
        ranges.push_back(in_intercepts(evaluator, array, ray, residue,
                                       plan.intercepts_before(ray, residue, cut, to),
                                       plan.intercepts_before(ray, residue, cut, from)));
      }
    }
  });
}

u64 count_crossing_lines(const Plan& plan) {
  u64 count = 0;
  for_each_ray(plan, [&](const PlannedMove& ray) {
    count += ray.pivot == 1 ? ray.intercepts.lines
                            : plan.thickness * ray.intercepts.drift * ray.weight[1];
  });
  return count;
}

// Each rank has the intercepts that are in its subdomain by now. The others are empty, or have left
// the box.
void checkpoint_lines(Plan& plan, const Evaluators& evaluators, JointArchive& archive, u64 planes) {
  for (PlannedMove& ray : plan.crossings) {
    if (archive.loading() && ray.intercepts.drift > 0) plan.slide(ray, planes);
  }
  const bool has_subdomain = plan.low < plan.high;
  for (const auto& evaluator : evaluators) {
    const u64 arrays = archive.largest(evaluator->arrays());
    evaluator->use_arrays(arrays);
    const auto pass = [&](const PlannedMove& ray, u64 array, u64 residue) {
      const auto intercepts_before = [&](u64 cut) {
        return plan.intercepts_before(ray, residue, cut, planes);
      };
      const u64 first = intercepts_before(plan.low);
      const BitRange intercept =
          has_subdomain ? in_intercepts(*evaluator, array, ray, residue, first, first + 1)
                        : BitRange();
      const u64 all = intercepts_before(plan.extent[1]);
      const auto share = [&](u64 rank) {
        return Share{all, intercepts_before(plan.subdomains.start(rank)),
                     intercepts_before(plan.subdomains.start(rank + 1))}
            .times(intercept.size);
      };
      archive.divided(all * intercept.size, share, intercept);
    };
    for_each_ray(plan, [&](const PlannedMove& ray) {
      for (u64 array = 0; ray.pivot == plan.slab_axis && array < arrays; ++array) {
        if (plan.slab_axis == plan.last()) {
          const BitRange all =
              evaluator->summaries(array, ray.intercepts.first_line, ray.intercepts.lines);
          archive.array(all.bytes(), all.size / 8);
        } else {
          for (u64 residue = 0; residue < ray.period; ++residue) pass(ray, array, residue);
        }
      }
    });
  }
}

}  // namespace retronim::lines
