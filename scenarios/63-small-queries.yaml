version: 1
title: A million small queries, one table
chapter: Puzzles
about: |
  A program answers a million queries, one after another. For each query, it compares 8 KiB of new data
  with the same table of 1.5 MiB. Can the table stay in the GPU's fast shared memory, and would that
  help?

  Each [block](term:block) of a kernel has its own [shared memory](term:shared-memory). This lesson runs
  200 of the queries, and its timer gives the time for one query. The kernels really read the data, but
  they do not compare it. Measuring adds a little time to every CUDA call, so it also adds to every
  figure here.
question: What takes most of the time of a query?
params: {queries: 200, table: 1536KiB, query: 8KiB, blocks: 32, design: reload, input: pinned, hold_in_l2: false, relay: false}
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
              - kernel: {name: server, stream: main, blocks: $blocks, threads: 1024, loads: table, reads: [mailbox], writes: [answer], rounds: $queries, awaits: asked, signals: answered, relay: $relay}
              - repeat:
                  times: $queries
                  steps:
                    - host: {reads: [arriving], writes: [mailbox], label: fill}
                    - signal: {flag: asked, label: ask}
                    - await: {flag: answered, label: await}
              - sync: {stream: main, label: sync}
variants:
  reload:
    about: Each query launches a kernel. The kernel loads the table into the shared memory of 32 blocks.
    # The copy, the launch and the sync cost about the same, so their findings can come in any order.
    expect: [{finding: small_copies}, {finding: launch_bound}, {finding: sync_stall}, {slower_than: {variant: one-block, by: 1.5}}]
    choices: [Reading the table on the GPU, CUDA calls and their waits, Sending flags and data]
    answer: CUDA calls and their waits
    explanation: |
      Shared memory loses its contents when a kernel ends. So [every kernel](op:search#100) loads the
      table again, and each block loads 48 KiB. But on an H200, the kernel takes only about 3 µs of the
      25 µs for a query.

      The rest of the time goes to [the copy](op:query#100), the [launch](term:launch) and the
      [sync](term:synchronisation). The report has a finding for each of them. Loading the table again
      looks wasteful, but it is a small part of the time. It takes longer on a smaller GPU, such as a
      T4.
  device-memory:
    about: Each query launches a kernel. The kernel reads the table directly from device memory.
    set: {design: direct}
    expect: [{finding: small_copies}, {finding: launch_bound}, {finding: sync_stall}, {slower_than: {variant: one-block, by: 1.5}}]
    choices: [Reading the table on the GPU, CUDA calls and their waits, Sending flags and data]
    answer: CUDA calls and their waits
    explanation: |
      [The kernel](op:search#100) takes about 3 µs on an H200, as it does
      [with shared memory](variant:reload). Shared memory helps when a block reads the same data many
      times. Here, the kernel reads each byte only once, so [device memory](term:device) is just as
      fast. The copy, the launch and the sync still take most of the time.
  held-in-l2:
    about: Each query launches a kernel that reads device memory. The host asks to keep the table in the L2 cache.
    set: {design: direct, hold_in_l2: true}
    expect: [{finding: small_copies}, {finding: launch_bound}, {finding: sync_stall}, {slower_than: {variant: one-block, by: 1.5}}, {slower_than: {variant: device-memory, by: 0.5}}]
    choices: [Reading the table on the GPU, CUDA calls and their waits, Sending flags and data]
    answer: CUDA calls and their waits
    explanation: |
      Unlike shared memory, the [L2 cache](term:l2-cache) keeps its contents after a kernel ends. The
      host uses an **access-policy window** to ask the GPU to keep the table there. But an H200 has tens
      of megabytes of this cache, and the table stays in it anyway. So [the kernel](op:search#100) is no
      faster than it is [without the window](variant:device-memory).

      A window helps when other work reads a lot of data between the queries. It needs an A100 or a
      newer GPU, so a T4 does not support it.
  graph:
    about: Each query launches one CUDA graph. The graph holds the copy and the kernel that loads the table.
    set: {design: graph}
    expect: [{serial: ["query#100", "search#100"]}, {slower_than: {variant: one-block, by: 1.5}}, {finding: small_copies}, {finding: sync_stall}]
    choices: [Reading the table on the GPU, CUDA calls and their waits, Sending flags and data]
    answer: CUDA calls and their waits
    explanation: |
      With a [CUDA graph](term:cuda-graph), one call issues both the copy and
      [the kernel](op:search#100). On an H200, this saves only a few microseconds compared with
      [separate calls](variant:reload). Each query still needs one launch and one sync. A graph helps
      most when it contains many operations.
  pageable:
    about: Each query launches a kernel that loads the table. The data of the query is in pageable memory.
    set: {input: pageable}
    expect: [{finding: small_copies}, {finding: launch_bound}, {finding: sync_stall}, {slower_than: {variant: one-block, by: 1.5}}]
    choices: [Reading the table on the GPU, CUDA calls and their waits, Sending flags and data]
    answer: CUDA calls and their waits
    explanation: |
      The usual advice is to use [pinned memory](term:pinned-memory). But for 8 KiB, it makes no clear
      difference on an H200. With both kinds of memory, most of the time of [the copy](op:query#100) is
      the call itself.
      [Plot the time against the size of a query](sweep:query=8KiB,32KiB,128KiB,512KiB,2MiB&input=pinned,pageable)
      to see where pinned memory starts to help.
  persistent:
    about: One kernel of 32 blocks loads the table once and keeps running. It gets the queries from host memory.
    set: {design: persistent}
    expect: [{no_finding: launch_bound}, {no_finding: small_copies}, {no_problem: race}, {no_problem: deadlock}, {no_finding: sync_stall}]
    choices: [Reading the table on the GPU, CUDA calls and their waits, Sending flags and data]
    answer: Sending flags and data
    explanation: |
      A [persistent kernel](term:persistent-kernel) is the only way to keep the table in shared memory.
      [This kernel](op:server) needs no CUDA call for a query. The host writes the query to
      [mapped memory](term:mapped-memory), and sets a [flag](term:flag).

      But every block reads that flag again and again over the link to the host, and the blocks slow
      each other down. On an H200, a query takes about 120 µs. That is slower than
      [one launch for each query](variant:reload).

      [Plot the time against the number of blocks](sweep:blocks=1,2,4,8,16,32&table=48KiB). That plot
      uses a table that is small enough for one block.
  relay:
    about: One kernel of 32 blocks keeps running. Only its first block reads the host's flag.
    set: {design: persistent, relay: true}
    expect: [{no_finding: launch_bound}, {no_problem: race}, {no_problem: deadlock}, {faster_than: {variant: reload, by: 1.5}}, {faster_than: {variant: persistent, by: 3}}]
    choices: [Reading the table on the GPU, CUDA calls and their waits, Sending flags and data]
    answer: Sending flags and data
    explanation: |
      The first block of [the kernel](op:server) reads the host's [flag](term:flag), and tells the other
      blocks through device memory. Those wait on the GPU, and do not use the link. So the whole table
      stays in shared memory, and a query is several times faster than
      [with one launch for each](variant:reload). This is the design to use for a persistent kernel.
  one-block:
    about: One kernel with a single block keeps running. It holds only 48 KiB of the table.
    set: {design: persistent, blocks: 1, table: 48KiB}
    expect: [{no_finding: launch_bound}, {no_finding: small_copies}, {no_problem: race}, {no_problem: deadlock}, {no_finding: sync_stall}]
    choices: [Reading the table on the GPU, CUDA calls and their waits, Sending flags and data]
    answer: Sending flags and data
    explanation: |
      Now only [one block](op:server) reads the [flag](term:flag). On an H200, a query takes about 7 µs.
      That is about a third of the time with [one launch for each query](variant:reload). The remaining
      time is needed to send the flags and the 8 KiB over the link between the host and the GPU.

      For the whole table, [let one block tell the others](variant:relay). If the queries do not need
      separate answers immediately, it is simpler to send many of them in one launch.
