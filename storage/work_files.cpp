#include "storage/work_files.hpp"

namespace retronim {

WorkFiles::WorkFiles(std::string_view description, const std::string& path, bool force,
                     const CheckpointPolicy* policy, const Job& job,
                     std::function<void(Archive&)> state)
    : job_(job), state_([this, own = std::move(state)](Archive& archive) {
        if (spool_) spool_->checkpoint(archive);
        if (spool_) spool_->keep(true);
        own(archive);
      }) {
  if (policy != nullptr) checkpoint_.emplace(description, path, *policy, job).make_room();
  if (!path.empty()) spool_.emplace(path);
  check_output_path(path, force);  // the last holder of the lock may have finished it
}

bool WorkFiles::restore() {
  if (checkpoint_ && checkpoint_->restore(state_)) return true;
  if (spool_) spool_->reset();
  return false;
}

void WorkFiles::guard(FunctionRef<void(const Job&)> work) {
  checkpoint_ ? checkpoint_->guard(state_, work) : work(job_);
}

void WorkFiles::discard() {
  if (checkpoint_) checkpoint_->discard();
  if (spool_) spool_->keep(false);
}

}  // namespace retronim
