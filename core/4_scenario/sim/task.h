#pragma once

#include <coroutine>
#include <utility>

#include "core/4_scenario/sim/frame_pool.h"

namespace streamscope::sim {

/// Something that takes simulated time: a coroutine that starts when it is awaited, or when it is
/// given to `Agenda::spawn`. An empty one is done at once.
class [[nodiscard]] Task {
 public:
  // NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static): the
  // language names these.
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  /// In a ring of the spawned tasks that have not ended.
  struct Link {
    Link* previous = this;
    Link* next = this;
  };

  struct promise_type : Link {
    struct Ending : std::suspend_always {
      std::coroutine_handle<> await_suspend(Handle ended) noexcept {
        promise_type& promise = ended.promise();
        if (promise.awaiter) {
          return promise.awaiter;
        }
        promise.previous->next = promise.next;
        promise.next->previous = promise.previous;
        ended.destroy();
        return std::noop_coroutine();
      }
    };

    // NOLINTNEXTLINE(misc-new-delete-overloads): the sized delete below is its match.
    static void* operator new(std::size_t size) { return FramePool::ofThisThread().take(size); }
    static void operator delete(void* frame, std::size_t size) {
      FramePool::ofThisThread().giveBack(frame, size);
    }

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    Ending final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }

    std::coroutine_handle<> awaiter;
  };

  [[nodiscard]] bool await_ready() const { return !handle_; }
  [[nodiscard]] Handle await_suspend(std::coroutine_handle<> awaiter) const {
    handle_.promise().awaiter = awaiter;
    return handle_;
  }
  void await_resume() const {}
  // NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

  Task() = default;
  Task(Task&& other) noexcept : handle_(other.release()) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) {
      handle_.destroy();
    }
  }

  Handle release() { return std::exchange(handle_, {}); }

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

/// What `co_await` takes: unless `ready`, it hands the suspended coroutine to `park`.
template <class Park>
struct Parking {
  bool ready;
  Park park;

  // NOLINTBEGIN(readability-identifier-naming)
  [[nodiscard]] bool await_ready() const { return ready; }
  void await_suspend(std::coroutine_handle<> waiter) { park(waiter); }
  void await_resume() const {}
  // NOLINTEND(readability-identifier-naming)
};
template <class Park>
Parking(bool, Park) -> Parking<Park>;

}  // namespace streamscope::sim
