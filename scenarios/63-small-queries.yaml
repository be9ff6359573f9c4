version: 1
title: A million small queries, one table
chapter: Puzzles
about: |
  Each query brings 8 KiB of new data, is compared with the same 1.5 MiB table, and must be answered
  before the next. Can the table stay in shared memory, and would that help?

  The run takes 200 of the million queries, and its timer gives the time for each. The kernels really
  move the data, but leave out the comparing. Tracing adds a little to every CUDA call, and so
  to every figure here.
question: Where does most of a query's time go?
params: {queries: 200, table: 1536KiB, query: 8KiB, blocks: 32, design: reload, input: pinned, hold_in_l2: false}
streams:
  main: {}
buffers:
  table: {memory: device, size: $table}
  arriving: {memory: pageable, size: $query}
  h: {memory: $input, size: $query}
  mailbox: {memory: mapped, size: $query}
  d: {memory: device, size: $query}
  answer: {memory: mapped, size: 16B}
steps:
  - persist: {region: table, stream: main, label: persist, when: $hold_in_l2}
  - timer:
      name: queries
      items: $queries
      steps:
        - repeat:
            times: $queries
            when: $(design != persistent)
            steps:
              - host: {reads: [arriving], writes: [h], label: fill}
              - copy: {from: h, to: d, stream: main, label: query, when: $(design != graph)}
              - kernel: {name: search, stream: main, blocks: $blocks, threads: 1024, loads: table, reads: [d], writes: [answer], when: $(design == reload)}
              - kernel: {name: search, stream: main, blocks: $blocks, threads: 1024, reads: [table, d], writes: [answer], when: $(design == direct)}
              - graph:
                  stream: main
                  when: $(design == graph)
                  steps:
                    - copy: {from: h, to: d, label: query}
                    - kernel: {name: search, blocks: $blocks, threads: 1024, loads: table, reads: [d], writes: [answer]}
              - sync: {stream: main, label: sync}
        - repeat:
            times: 1
            when: $(design == persistent)
            steps:
              - kernel: {name: server, stream: main, blocks: $blocks, threads: 1024, loads: table, reads: [mailbox], writes: [answer], rounds: $queries, awaits: asked, signals: answered}
              - repeat:
                  times: $queries
                  steps:
                    - host: {reads: [arriving], writes: [mailbox], label: fill}
                    - signal: {flag: asked, label: ask}
                    - await: {flag: answered, label: await}
              - sync: {stream: main, label: sync}
variants:
  reload:
    about: A launch for each query, which loads the table into the shared memory of 32 blocks.
    expect: [{finding: launch_bound}, {slower_than: {variant: one-block, by: 1.5}}]
    choices: [Reading the table, CUDA calls and their waits, Flags and data crossing the link]
    answer: CUDA calls and their waits
    explanation: |
      Shared memory does not outlive a kernel, so [every launch](op:search#100) loads the table again,
      48 KiB to a block. Yet on an H200 that kernel took about 3 µs, of about 30 µs for the query. The
      rest is spent on [the copy](op:query#100), the launch and the sync. The reload that looked so
      wasteful is the small part.
  device-memory:
    about: A launch for each query, which reads the table straight from device memory.
    set: {design: direct}
    expect: [{finding: launch_bound}, {slower_than: {variant: one-block, by: 1.5}}]
    choices: [Reading the table, CUDA calls and their waits, Flags and data crossing the link]
    answer: CUDA calls and their waits
    explanation: |
      Without shared memory, [the kernel](op:search#100) took about 3 µs on an H200, just as
      [with it](variant:reload). Shared memory helps when a block reads the same data many times, and
      here each byte is read once.
  held-in-l2:
    about: The table is read from device memory, with an access-policy window to hold it in L2.
    set: {design: direct, hold_in_l2: true}
    expect: [{finding: launch_bound}, {slower_than: {variant: device-memory, by: 0.5}}]
    choices: [Reading the table, CUDA calls and their waits, Flags and data crossing the link]
    answer: CUDA calls and their waits
    explanation: |
      Unlike shared memory, the L2 cache does outlive a kernel. But an H200 has tens of megabytes of
      it, and nothing here pushes the table out, so [the kernel](op:search#100) is no faster than
      [without the window](variant:device-memory). A window is for when other work streams through the
      cache between queries.
  graph:
    about: The copy and the reloading kernel are launched together, as a graph.
    set: {design: graph}
    expect: [{serial: ["query#100", "search#100"]}, {slower_than: {variant: one-block, by: 1.5}}]
    choices: [Reading the table, CUDA calls and their waits, Flags and data crossing the link]
    answer: CUDA calls and their waits
    explanation: |
      One call replaces two, and [the kernel](op:search#100) is issued along with its copy. On an
      H200 that saved at most a few microseconds over [separate calls](variant:reload), since each query
      still pays for a launch and a sync. Graphs gain most when they hold many nodes.
  pageable:
    about: A launch for each query that reloads the table, with the query in pageable memory.
    set: {input: pageable}
    expect: [{finding: pageable_copy}, {finding: launch_bound}, {slower_than: {variant: one-block, by: 1.5}}]
    choices: [Reading the table, CUDA calls and their waits, Flags and data crossing the link]
    answer: CUDA calls and their waits
    explanation: |
      Pinning is the usual advice, but at 8 KiB it made no clear difference on an H200.
      [The copy](op:query#100) costs little more than its call, from either kind of memory.
      [Plot the time against the query's size](sweep:query=8KiB,32KiB,128KiB,512KiB,2MiB&input=pinned,pageable)
      to see where pinning starts to help.
  persistent:
    about: One kernel of 32 blocks loads the table once, and is fed through flags in mapped memory.
    set: {design: persistent}
    expect: [{no_finding: launch_bound}, {no_finding: small_copies}, {no_problem: race}, {no_problem: deadlock}]
    choices: [Reading the table, CUDA calls and their waits, Flags and data crossing the link]
    answer: Flags and data crossing the link
    explanation: |
      A kernel that [keeps running](op:server) is the only way to keep the table in shared memory, and
      it needs no call for a query. But here every block polls the host's flag across the link, and on
      an H200 that was slow: over 100 µs a query with 32 blocks, and about 30 µs with 8. The simulator
      does not model that contention, and predicts under 10 µs. On a GPU,
      [plot the time against the blocks](sweep:blocks=1,2,4,8,16,32&table=48KiB), with a table small
      enough for any of them.
  one-block:
    about: A persistent kernel of a single block, with only that block's 48 KiB of the table.
    set: {design: persistent, blocks: 1, table: 48KiB}
    expect: [{no_finding: launch_bound}, {no_finding: small_copies}, {no_problem: race}, {no_problem: deadlock}]
    choices: [Reading the table, CUDA calls and their waits, Flags and data crossing the link]
    answer: Flags and data crossing the link
    explanation: |
      With [one block](op:server) polling, a query took about 9 µs on an H200, a third of the time of
      [a launch for each](variant:reload). What is left is the trip of the flags and the 8 KiB across
      the link. For the whole table, the design to try is one block that polls the host and tells the
      other blocks through device memory. If queries can wait for each other, it is simpler to send many
      in one launch.
