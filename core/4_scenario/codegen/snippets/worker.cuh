#pragma once

// A host thread that is kept at the ready, so that the timed run does not pay for making it and
// its default stream.
class Worker {
 public:
  ~Worker() {
    quit_ = true;
    thread_.join();
  }

  void start(std::function<void()> task) {
    task_ = std::move(task);
    busy_ = true;
  }

  void join() const {
    while (busy_) {
      std::this_thread::yield();
    }
  }

 private:
  std::function<void()> task_;
  std::atomic<bool> busy_{false};
  std::atomic<bool> quit_{false};
  std::thread thread_{[this] {
    for (; !quit_; std::this_thread::yield()) {
      if (busy_) {
        task_();
        busy_ = false;
      }
    }
  }};
};
