#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

namespace flockfit::model {

/// Lends objects that are costly to make, such as large buffers. A borrower waits while `limit` of them are out.
template <class Item>
class LendingPool {
  struct GiveBack {
    LendingPool* pool;

    void operator()(Item* item) const {
      const std::scoped_lock lock(pool->mutex_);
      pool->idle_.push_back(item);
      pool->returned_.notify_one();
    }
  };

 public:
  using Loan = std::unique_ptr<Item, GiveBack>;

  explicit LendingPool(std::size_t limit) : limit_(limit) {}

  [[nodiscard]] Loan borrow() {
    std::unique_lock lock(mutex_);
    if (idle_.empty() && items_.size() < limit_) idle_.push_back(items_.emplace_back(std::make_unique<Item>()).get());
    returned_.wait(lock, [&] { return !idle_.empty(); });
    Item* const item = idle_.back();
    idle_.pop_back();
    return {item, GiveBack{this}};
  }

 private:
  std::size_t limit_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Item>> items_;
  std::vector<Item*> idle_;
};

}  // namespace flockfit::model
