version: 1
title: Stream priorities
chapter: Hardware
about: |
  Two bulk kernels keep the GPU full for 10 ms. Half a millisecond in, an urgent little kernel is
  launched in another stream. What can a priority do for it?

  A stream gets its priority when it is created. A lower number is more urgent.
question: When does `urgent` start?
params: {priority: 0, bulk_blocks: 8192, bulk_time: 5ms, urgent_time: 1ms}
streams:
  background: {}
  foreground: {priority: $priority}
steps:
  - repeat:
      times: 2
      steps:
        - kernel: {name: bulk, stream: background, total_duration: $bulk_time, blocks: $bulk_blocks, threads: 512}
  - host: {duration: 500us, label: pause}
  - timer:
      name: response
      items: 1
      steps:
        - kernel: {name: urgent, stream: foreground, duration: $urgent_time, blocks: 4, threads: 512}
        - sync: {stream: foreground}
variants:
  equal:
    about: Both streams have the default priority.
    expect: [{cause: {urgent: sm_resources}}, {overlap: [urgent, "bulk#0"]}, {overlap: [urgent, "bulk#1"]}]
    choices: [At once, When some running blocks end, In the first bulk kernel's last wave]
    answer: In the first bulk kernel's last wave
    explanation: |
      With equal priorities, blocks are placed in the order in which their kernels became ready.
      [Urgent](op:urgent) waits until [the first bulk kernel](op:bulk#0) has placed all of its own. It
      does get ahead of [the second](op:bulk#1), which is still waiting in its stream.
  high:
    about: The urgent stream has priority -1.
    set: {priority: -1}
    expect: [{overlap: [urgent, "bulk#0"]}, {serial: [urgent, "bulk#1"]}]
    choices: [At once, When some running blocks end, In the first bulk kernel's last wave]
    answer: When some running blocks end
    explanation: |
      A higher priority gets the next places that become free. These bulk blocks last about 0.3 ms on an
      H200, so [urgent](op:urgent) starts soon, and is done long before it would have started
      [with equal priorities](variant:equal). The bulk work is hardly delayed.
  long-blocks:
    about: Priority -1, and the bulk work is cut into fewer, longer blocks.
    set: {priority: -1, bulk_blocks: 1536}
    expect: [{cause: {urgent: sm_resources}}, {serial: [urgent, "bulk#1"]}]
    choices: [At once, When some running blocks end, In the first bulk kernel's last wave]
    answer: When some running blocks end
    explanation: |
      A higher priority does not stop a running block. [Urgent](op:urgent) is first in line, but must
      wait for a wave that now lasts about 1.7 ms on an H200. How soon it can respond is decided by the
      *other* kernel's blocks:
      [plot the response time against their number](sweep:bulk_blocks=1024,1536,2048,4096,8192&priority=0,-1).
