version: 1
name: NVIDIA H200
measured: true
about: Measured on 2026-12-25 with a driver for CUDA 13.0, under the tracer. Sizes and counts that CUDA does not report are those seen on an H200.
devices: 1  # GPUs, all alike
compute_capability: 90  # 90 for 9.0
multiprocessors: 132  # SMs
sms_in_groups: 0.909  # the share of them that green contexts and large clusters can have
threads_per_sm: 2048  # resident at once
blocks_per_sm: 32  # resident at once
shared_memory_per_sm: 228KiB  # at its largest carve-out
shared_memory_per_block: 227KiB  # CUDA reserves the rest of an SM's for each block
l2_cache: 60MiB  # its size
copy_engines: 3  # 1 for all copies; 2 for up and down; 3 or more for peers too
hardware_queues: 32  # the most that 'connections' can give an engine
resident_kernels: 128  # at once
launch_queue: 1021  # entries waiting in a queue before the host blocks
priorities: 6  # levels, from 0 down
inline_pinned: 24KiB  # a pinned upload up to this size takes no copy engine
inline_pageable: 64KiB  # likewise for a pageable one
staging_buffer: 1MiB  # pageable memory moves in pieces of this size
call_gap: 1.208us  # from one traced call to the next
launch_call: 7.317us  # cudaLaunchKernel
copy_call: 4.142us  # cudaMemcpyAsync
stage_call: 18.733us  # more for a copy of pageable memory, beyond its bytes
event_call: 1.017us  # a wait, a query, or a record without timing
timed_event_call: 2.113us  # a record with timing
callback_call: 2.441us  # cudaLaunchHostFunc
graph_call: 3.737us  # cudaGraphLaunch
graph_call_per_node: 1.781us  # more for each node
alloc_call: 169.433us  # cudaMalloc and related calls
free_call: 90.586us  # cudaFree and related calls, once the GPU is idle
module_load: 21.377us  # more for a cold kernel's launch
sync_latency: 3.3us  # from the end of the work to the return of a sync
thread_start: 145.808us  # until a new thread's first traced call
callback_wake: 119.24us  # until the sleeping callback thread runs
flag_latency: 1.641us  # until a spin sees a signal
fault_start: 68.799us  # what faulting a region in takes beyond its bytes
launch_latency: 1.853us  # from a call's return to its work's start
stream_gap: 1.12us  # between operations of a stream in one queue
cross_gap: 4.527us  # between dependent operations in different queues
graph_gap: 0.256us  # between dependent kernels of a graph
block_overhead: 0.688us  # what a block takes beyond its work
copy_overhead: 2.884us  # what a copy takes beyond its bytes
memory_latency: 0.405us  # for each word that a thread reads from device memory
l2_latency: 0.172us  # likewise from L2
link_latency: 1.361us  # likewise from the host
blocks_per_us: 1647.338  # that can be placed
rows_per_us: 671.62  # of a 2D copy on an engine
memory_gb_per_s: 4341.789  # device memory, reads and writes together
sm_gb_per_s: 62.654  # what one SM can move
upload_gb_per_s: 53.34  # pinned, host to device
download_gb_per_s: 54.604  # pinned, device to host
upload_in_duplex: 0.885  # its share of that speed during a download
download_in_duplex: 0.94  # its share of that speed during an upload
stage_up_gb_per_s: 5.984  # the host filling a staging buffer
stage_down_gb_per_s: 12.39  # the host emptying one
stage_up_rows_per_us: 34.015  # rows of 256 bytes, on top of the bytes
stage_down_rows_per_us: 756.103  # likewise
host_copy_gb_per_s: 5.414  # memcpy
fault_read_gb_per_s: 5.382  # a kernel reading managed pages in
fault_write_gb_per_s: 5.348  # a kernel writing to them
host_fault_gb_per_s: 6.229  # the host faulting them back
prefetch_up_gb_per_s: 42.105  # cudaMemPrefetchAsync to the device
prefetch_down_gb_per_s: 8.4  # and to the host
pin_gb_per_s: 1.733  # cudaMallocHost
unpin_gb_per_s: 5.626  # cudaFreeHost
register_gb_per_s: 17.794  # cudaHostRegister
unregister_gb_per_s: 46.782  # cudaHostUnregister
