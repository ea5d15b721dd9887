#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <stop_token>

namespace flockfit {

/// The threads and the stop token of one call into the library. While it exists, it runs the loops of the thread that
/// made it, and the loops inside those. Without one, loops run on their own thread and nothing stops them.
class Executor {
 public:
  /// `threads` includes the caller; 0 means every core that the process may use.
  explicit Executor(std::size_t threads = 0, std::stop_token stop = {});
  ~Executor();

  class Pool;

 private:
  std::unique_ptr<Pool> pool_;
};

/// Whether the executor's token asks for the work to end early, with the best result so far.
[[nodiscard]] bool stop_requested();

/// The executor's number of threads, for estimates of memory. No result may depend on it.
[[nodiscard]] std::size_t thread_count();

/// Calls body(0) to body(count - 1), starting them in that order, with denormals flushed. Throws the exception of the
/// lowest index that threw.
///
/// Loops nest: a thread with nothing to do joins the outermost loop that has indices left. A thread that waits for its
/// own loop joins only loops started inside it, so a body's thread_local buffers are safe across an inner loop.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// The same, with at most `at_once` of the calls running at a time. That bounds the memory that they take together.
void parallel_for_at_most(std::size_t count, std::size_t at_once, const std::function<void(std::size_t)>& body);

/// Whether the caller is the body of a loop over several indices, however many threads there are.
[[nodiscard]] bool inside_parallel_loop();

/// Calls body(first, size) in parallel for consecutive blocks that cover [0, count).
void parallel_blocks(std::size_t count, std::size_t block_size,
                     const std::function<void(std::size_t first, std::size_t size)>& body);

}  // namespace flockfit
