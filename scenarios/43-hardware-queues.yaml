version: 1
title: More streams than queues
chapter: Hardware
about: |
  Several streams each run two small kernels of 2 ms, and the GPU has room for them all. Does it
  matter how many streams there are, or in what order you feed them?

  Streams reach the GPU through **hardware queues**. There are eight, unless
  `CUDA_DEVICE_MAX_CONNECTIONS` says otherwise.
question: How long does it all take?
params: {lanes: 9, connections: 8, in_turn: false, time: 2ms}
settings: {connections: $connections}
streams:
  s: {count: $lanes}
steps:
  - repeat:
      times: $lanes
      as: i
      steps:
        - kernel: {name: first$i, stream: s$i, duration: $time}
        - kernel: {name: second$i, stream: s$i, duration: $time, when: $(not in_turn)}
  - repeat:
      times: $lanes
      as: i
      when: $in_turn
      steps:
        - kernel: {name: second$i, stream: s$i, duration: $time}
variants:
  eight-streams:
    about: Eight streams, each given both its kernels before the next.
    set: {lanes: 8}
    expect: [{overlap: [first0, first7]}, {overlap: [second0, second7]}, {no_finding: false_dependency}]
    choices: [About 4 ms, About 6 ms, Over 30 ms]
    answer: About 4 ms
    explanation: |
      Each stream has a queue to itself. All the first kernels run together, up to
      [the eighth stream's](op:first7), and then all the second ones. So far the streams are as
      independent as they look.
  nine-streams:
    about: Nine streams, each given both its kernels before the next.
    expect: [{serial: [first0, first8]}, {cause: {first8: hardware_queue}}, {finding: false_dependency}, {slower_than: {variant: eight-streams, by: 1.3}}]
    choices: [About 4 ms, About 6 ms, Over 30 ms]
    answer: About 6 ms
    explanation: |
      The ninth stream has to share a queue, and a queue starts its entries in the order of issue.
      [Its first kernel](op:first8) is behind another stream's second, which cannot start yet. This is
      a **false dependency**: no rule of CUDA asks for it.
      [Plot the time against the streams](sweep:lanes=4,8,9,16,17,24&in_turn=false,true).
  in-turn:
    about: Nine streams; all the first kernels are issued, and then all the second.
    set: {in_turn: true}
    expect: [{overlap: [first0, first8]}, {overlap: [second0, second8]}]
    choices: [About 4 ms, About 6 ms, Over 30 ms]
    answer: About 4 ms
    explanation: |
      Two streams still share a queue, but a queue is blocked only by an entry that must wait, and not
      by one that is running. [The ninth stream's first kernel](op:first8) now has no such entry ahead
      of it. Issue work in roughly the order in which it can start.
  more-queues:
    about: Nine streams, each given both its kernels before the next, with 32 connections.
    set: {connections: 32}
    expect: [{overlap: [first0, first8]}, {overlap: [second0, second8]}, {no_finding: false_dependency}]
    choices: [About 4 ms, About 6 ms, Over 30 ms]
    answer: About 4 ms
    explanation: |
      [The ninth stream](op:first8) gets a queue of its own, with the same calls as
      [with eight queues](variant:nine-streams). The variable must be set before CUDA starts. It goes
      no higher than 32, so beyond that only the order of issue helps.
