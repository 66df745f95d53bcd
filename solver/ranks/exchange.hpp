// How the ranks that share one table talk to each other. Engines see this, and no MPI. A transport
// has only to carry words from rank to rank, in order, whatever the ranks are busy with.
//
// Any thread may call any function. Those that all ranks must call together say so.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>

#include "solver/ranks/message.hpp"

namespace retronim {

enum class Topic : u8 {
  Common,   // of the functions that all ranks call together
  Border,   // opens what crosses from one subdomain to the next; paced
  State,    // part of a checkpoint; paced
  Bits,     // see transfer.hpp
  Piece,    // of a chunk, for the rank that surveys it
  Chunk,    // compressed, for the rank that writes the file
  Turn,     // goes round after each step
  Taken,    // answers a message of a paced topic
  Failure,  // the sender has given up
  Parting,
};

// Messages from one rank with the same tag arrive in order.
struct Tag {
  Tag(Topic of, u64 numbered = 0) : key(numbered << 8 | static_cast<u64>(of)) {}

  u64 key;
};

// How a rank's work ended. It has failed if it has a complaint.
struct Parting {
  u64 status = 0;
  std::string complaint;
  u64 rank = 0;
};

class Exchange {
 public:
  // A sender gets only so many messages of a paced topic ahead of their receiver.
  static constexpr u64 kAhead = 3;

  // What a transport may hold on its way out, and again on its way in, beside the last message.
  static constexpr u64 kQueuedBytes = u64{16} << 20;

  // That of a process that works alone, and so sends nothing.
  static Exchange& alone();

  Exchange(u64 rank, u64 ranks) : rank_(rank), ranks_(ranks) {}
  virtual ~Exchange() = default;

  u64 rank() const { return rank_; }
  u64 ranks() const { return ranks_; }
  bool leads() const { return rank_ == 0; }
  u64 bytes_sent() const { return bytes_sent_; }

  // Does not wait for the receiver, unless the topic is paced. It may be this rank itself.
  void send(u64 to, Tag tag, Message message);
  void send_to_others(Tag tag, const Message& message);

  // Waits for the message. Throws Stopped once another rank has failed.
  Message receive(u64 from, Tag tag);
  bool another_has_failed() const { return another_has_failed_; }

  // Gives a topic's messages to `listener` as they arrive, and before later ones of the same sender
  // can be received; or no longer, if it is null. What it throws comes out of receive().
  void listen(Topic topic, std::function<void(Message&)> listener);

  // Together. Rank 0's item, and each rank's in order.
  template <class T>
  T broadcast(const T& item) {
    if (!leads()) return receive(0, Topic::Common).take<T>();
    send_to_others(Topic::Common, Message::of(item));
    return item;
  }
  std::vector<u64> from_each(u64 own);

  // Together, last, and whatever has happened. Stops the others if this rank has failed. Returns
  // the parting of the first rank that has failed, or else that of rank 0.
  Parting part(Parting own);

 protected:
  virtual void transmit(u64 to, Words words) = 0;

  // Told when a thread starts and stops waiting, so that a transport that polls can do so more
  // often.
  virtual void set_waiting(bool /*is_waiting*/) {}

  // For the transport to call, with what `from` has transmitted.
  void deliver(u64 from, Words words);

 private:
  using Mailbox = std::pair<u64, u64>;  // another rank, and a tag's key

  void post(u64 to, Words words);
  Message wait_for(u64 from, Tag tag, bool whatever_happens);

  u64 rank_;
  u64 ranks_;
  std::atomic<u64> bytes_sent_ = 0;
  std::atomic<bool> another_has_failed_ = false;

  std::mutex mutex_;  // guards the next four
  std::condition_variable changed_;
  std::map<Mailbox, std::deque<Words>> arrived_;
  std::map<Mailbox, u64> paced_;  // how many were sent
  std::exception_ptr listener_failure_;

  std::mutex listeners_mutex_;
  std::map<u64, std::function<void(Message&)>> listeners_;
};

}  // namespace retronim
