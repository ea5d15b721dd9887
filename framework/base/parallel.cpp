// A pool of our own rather than oneTBB or OpenMP: ThreadSanitizer cannot see the synchronization inside their packaged
// builds, and threads here start only when a loop first needs them, which keeps one-row predictions quick.
#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "base/container_limits.hpp"
#include "base/denormals.hpp"

namespace flockfit {

struct SharedLoop {
  const std::function<void(std::size_t)>& body;
  const std::size_t count;
  /// The most threads that may work on it, including the one that started it.
  const std::size_t at_once;
  const SharedLoop* const outer;
  std::atomic<std::size_t> next = 0;
  // Guarded by the pool's mutex.
  std::size_t helpers = 0;
  std::size_t failed_index = SIZE_MAX;
  std::exception_ptr failure;

  [[nodiscard]] bool needs_helper() const { return next < count && helpers + 1 < at_once; }

  [[nodiscard]] bool is_inside(const SharedLoop* other) const {
    return other == nullptr || this == other || (outer != nullptr && outer->is_inside(other));
  }
};

namespace {

thread_local Executor::Pool* current_pool = nullptr;
thread_local const SharedLoop* current_loop = nullptr;

std::size_t usable_cores() {
  cpu_set_t cores;
  const double count =
      sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : std::thread::hardware_concurrency();
  return static_cast<std::size_t>(std::min(count, std::ceil(container_limits().processors)));
}

}  // namespace

class Executor::Pool {
 public:
  Pool(std::size_t threads, std::stop_token stop) : size_(threads), stop_(std::move(stop)) {}

  ~Pool() {
    change([&] { closing_ = true; });
    current_pool = outer_pool_;
    current_loop = outer_loop_;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool stop_requested() const { return stop_.stop_requested(); }

  void run(SharedLoop& loop) {
    if (size_ == 1) {
      drain(loop);
    } else {
      share(loop);
    }
    if (loop.failure) std::rethrow_exception(loop.failure);
  }

 private:
  void share(SharedLoop& loop) {
    change([&] {
      while (workers_.size() + 1 < size_) {
        workers_.emplace_back([this] {
          current_pool = this;
          help(nullptr, [this] { return closing_; });
        });
      }
      open_.push_back(&loop);
    });
    drain(loop);
    change([&] { std::erase(open_, &loop); });
    help(&loop, [&] { return loop.helpers == 0; });
  }

  /// Edits the shared state under the mutex, and wakes the threads that wait for a change.
  template <class Edit>
  void change(Edit edit) {
    {
      const std::scoped_lock lock(mutex_);
      edit();
      ++version_;
    }
    version_.notify_all();
  }

  /// Runs the loop's indices on this thread until none is left.
  void drain(SharedLoop& loop) {
    [[maybe_unused]] const FlushedDenormals flushed;
    const SharedLoop* const previous = std::exchange(current_loop, &loop);
    for (std::size_t index = loop.next++; index < loop.count; index = loop.next++) {
      try {
        loop.body(index);
      } catch (...) {
        loop.next = loop.count;
        const std::scoped_lock lock(mutex_);
        if (index < loop.failed_index) {
          loop.failed_index = index;
          loop.failure = std::current_exception();
        }
      }
    }
    current_loop = previous;
  }

  /// Works on loops inside `scope` until `done`, which is read under the mutex.
  template <class Done>
  void help(const SharedLoop* scope, Done done) {
    for (;;) {
      std::unique_lock lock(mutex_);
      if (done()) return;
      const std::uint32_t seen = version_;
      const auto found = std::ranges::find_if(
          open_, [&](const SharedLoop* loop) { return loop->needs_helper() && loop->is_inside(scope); });
      if (found == open_.end()) {
        lock.unlock();
        await_change(seen);
        continue;
      }
      SharedLoop& loop = **found;
      ++loop.helpers;
      lock.unlock();
      drain(loop);
      change([&] { --loop.helpers; });
    }
  }

  /// Waking a sleeping thread takes as long as a small factorization, so the thread spins for a moment first.
  void await_change(std::uint32_t seen) const {
    const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    while (version_ == seen && std::chrono::steady_clock::now() < until) std::this_thread::yield();
    version_.wait(seen);
  }

  const std::size_t size_;
  const std::stop_token stop_;
  // An objective may itself call the library, and then that executor lives inside this one's loop.
  Pool* const outer_pool_ = std::exchange(current_pool, this);
  const SharedLoop* const outer_loop_ = std::exchange(current_loop, nullptr);
  std::mutex mutex_;
  std::atomic<std::uint32_t> version_ = 0;
  bool closing_ = false;
  std::vector<SharedLoop*> open_;
  std::vector<std::jthread> workers_;
};

Executor::Executor(std::size_t threads, std::stop_token stop)
    : pool_(std::make_unique<Pool>(threads == 0 ? usable_cores() : threads, std::move(stop))) {}

Executor::~Executor() = default;

bool stop_requested() {
  return current_pool != nullptr && current_pool->stop_requested();
}

std::size_t thread_count() {
  return current_pool == nullptr ? 1 : current_pool->size();
}

bool inside_parallel_loop() {
  return current_loop != nullptr;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  parallel_for_at_most(count, SIZE_MAX, body);
}

void parallel_for_at_most(std::size_t count, std::size_t at_once, const std::function<void(std::size_t)>& body) {
  if (count == 1 || current_pool == nullptr) {
    [[maybe_unused]] const FlushedDenormals flushed;
    for (std::size_t index = 0; index < count; ++index) body(index);
  } else if (count > 1) {
    SharedLoop loop{body, count, at_once, current_loop};
    current_pool->run(loop);
  }
}

void parallel_blocks(std::size_t count, std::size_t block_size,
                     const std::function<void(std::size_t, std::size_t)>& body) {
  parallel_for((count + block_size - 1) / block_size, [&](std::size_t block) {
    const std::size_t first = block * block_size;
    body(first, std::min(block_size, count - first));
  });
}

}  // namespace flockfit
