#include "core/4_scenario/sim/agenda.h"

namespace streamscope::sim {

Agenda::~Agenda() {
  for (Task::Link* link = spawned_.next; link != &spawned_;) {
    auto& promise = static_cast<Task::promise_type&>(*std::exchange(link, link->next));
    Task::Handle::from_promise(promise).destroy();
  }
}

void Agenda::spawn(Task task) {
  const Task::Handle handle = task.release();
  Task::Link& link = handle.promise();
  link = {&spawned_, spawned_.next};
  spawned_.next = link.next->previous = &link;
  resumeNow(handle);
}

bool Agenda::step() {
  std::coroutine_handle<> next;
  if (!ready_.empty()) {
    next = ready_.front();
    ready_.pop_front();
  } else if (!later_.empty()) {
    now_ = later_.top().time;
    next = later_.top().waiter;
    later_.pop();
  } else {
    return false;
  }
  next.resume();
  return true;
}

}  // namespace streamscope::sim
