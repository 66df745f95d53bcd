// The files beside a table that is being made: its spool, and its checkpoint.
#pragma once

#include "storage/io/checkpoint.hpp"
#include "storage/spool.hpp"

namespace retronim {

class WorkFiles {
 public:
  // It locks the table, unless `path` is empty. Without a policy there is no checkpoint. `state` is
  // that of the work itself.
  WorkFiles(std::string_view description, const std::string& path, bool force,
            const CheckpointPolicy* policy, const Job& job, std::function<void(Archive&)> state);

  // Null if no table is kept.
  Spool* spool() { return spool_ ? &*spool_ : nullptr; }

  // Continues from the checkpoint, or returns false and starts afresh.
  bool restore();

  // These three are as in Checkpoint.
  bool is_due() { return checkpoint_ && checkpoint_->is_due(); }
  void save() { checkpoint_.value().save(state_); }
  void guard(FunctionRef<void(const Job&)> work);

  // Once the table is written, or can never be.
  void discard();

 private:
  const Job& job_;
  std::function<void(Archive&)> state_;
  std::optional<Checkpoint> checkpoint_;
  std::optional<Spool> spool_;
};

}  // namespace retronim
