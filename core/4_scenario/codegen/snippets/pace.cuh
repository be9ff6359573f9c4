#pragma once

// Stands in for real work on the CPU, to a schedule. Paced work counts from when the last work was
// due to end, and so includes the calls since.
inline void workOn(size_t duration, bool paced) {
  static thread_local Clock::time_point due;
  due = (paced ? due : Clock::now()) + std::chrono::nanoseconds(duration);
  while (Clock::now() < due) {
  }
}
