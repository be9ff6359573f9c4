version: 1
title: A kernel that waits for the host
chapter: Bugs
about: |
  A **persistent** kernel, `server`, spins until the host raises a flag. Before raising it, the host
  runs a short `helper` kernel in another stream, and waits for that. Is that harmless?

  Streams and events alone cannot deadlock. A spin can, because CUDA does not know what it is
  waiting for.
question: Does the program finish?
params: {cold: false, sync_device: false, free_scratch: false, server_blocks: 1}
streams:
  A: {non_blocking: true}
  B: {non_blocking: true}
buffers:
  scratch: {memory: device, size: 1MiB}
steps:
  - kernel: {name: server, stream: A, duration: 500us, blocks: $server_blocks, threads: 512, awaits: stop}
  - host: {duration: 500us, label: prepare}
  - kernel: {name: helper, stream: B, duration: 2ms, cold: $cold, writes: [scratch]}
  - sync: {stream: B, label: sync, when: $(not sync_device)}
  - sync: {device: all, label: sync, when: $sync_device}
  - free: {buffer: scratch, label: free, when: $free_scratch}
  - signal: {flag: stop, label: stop}
variants:
  stream-sync:
    about: The host syncs the helper's stream.
    expect: [{no_problem: deadlock}, {overlap: [server, helper]}]
    choices: [It finishes, It hangs]
    answer: It finishes
    explanation: |
      [The helper](op:helper) runs at the same time as [the server](op:server), the sync returns, and
      the host raises the flag. But this works only because the two kernels overlap, which CUDA never
      promises. Each of the other variants makes one change that looks harmless.
  device-sync:
    about: The host calls cudaDeviceSynchronize instead.
    set: {sync_device: true}
    expect: [{problem: deadlock}]
    choices: [It finishes, It hangs]
    answer: It hangs
    explanation: |
      [The helper](op:helper) ends, but a sync of the device waits for the server too. The server
      waits for the flag, which the host would raise after the sync. While a persistent kernel runs,
      wait only for [a stream](variant:stream-sync) or an event.
  free:
    about: The host syncs the helper's stream, and then frees its scratch buffer.
    set: {free_scratch: true}
    expect: [{problem: deadlock}]
    choices: [It finishes, It hangs]
    answer: It hangs
    explanation: |
      `cudaFree` waits for the whole GPU, although only [the helper](op:helper) used the buffer. So it
      is [the device sync](variant:device-sync) again, under another name. Free after the server has
      stopped, or use `cudaFreeAsync`.
  cold-helper:
    about: The helper has never been launched before.
    set: {cold: true}
    expect: [{problem: deadlock}]
    choices: [It finishes, It hangs]
    answer: It hangs
    explanation: |
      The helper has to be loaded, and loading waits for all running work, which includes
      [the server](op:server). The calls are exactly those of [the variant that finishes](variant:stream-sync).
      Launch every kernel once before you start one that spins.
  big-server:
    about: The server has 2,048 blocks instead of one.
    set: {server_blocks: 2048}
    expect: [{problem: deadlock}]
    choices: [It finishes, It hangs]
    answer: It hangs
    explanation: |
      The first wave of [the server](op:server) takes every place on the SMs, and spins there. No block
      ends, so the helper is never placed, and the host never gets to the flag. Size a persistent grid
      from the GPU's occupancy, and leave room for whatever must run at the same time.
