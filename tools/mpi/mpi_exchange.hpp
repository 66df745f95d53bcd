// The exchange between the processes of an MPI job.
//
// One thread, the postman, makes all MPI calls. It sends and receives while the others solve, and
// sleeps when there is nothing to do, so that a rank that waits leaves its core to others.
#pragma once

#include <thread>

#include "solver/ranks/exchange.hpp"

namespace retronim {

class MpiExchange : public Exchange {
 public:
  // Both are done by all ranks together, and once in a process: they start and end MPI.
  MpiExchange();
  ~MpiExchange() override;

  u64 ranks_on_this_machine() const { return on_this_machine_; }

  // This rank's part of the cores that the ranks on its machine may run on.
  unsigned share_of_cores() const { return share_of_cores_; }

  // Throws a UsageError if MPI does not allow the postman. Each rank is then left alone.
  void check_threads() const;

 private:
  struct World;

  struct Letter {
    u64 to;
    Words words;
  };

  static World join();
  explicit MpiExchange(const World& world);

  void transmit(u64 to, Words words) override;
  void set_waiting(bool is_waiting) override;
  void carry();

  u64 on_this_machine_;
  unsigned share_of_cores_;
  bool lacks_threads_;

  std::mutex outbox_mutex_;  // guards the next five
  std::vector<Letter> outbox_;
  u64 unsent_bytes_ = 0;
  u64 waiting_ = 0;  // threads
  bool is_urgent_ = false;
  bool is_closing_ = false;
  std::condition_variable has_work_;
  std::condition_variable has_room_;

  std::thread postman_;
};

}  // namespace retronim
