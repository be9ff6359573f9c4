version: 1
name: NVIDIA H200
measured: true
about: Measured on 2026-12-25 with a driver for CUDA 13.0, under the tracer. Sizes and counts that CUDA does not report are those seen on an H200.
devices: 1  # GPUs, all alike
multiprocessors: 132  # SMs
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
call_gap: 0.559us  # from one traced call to the next
launch_call: 4.296us  # cudaLaunchKernel
copy_call: 1.999us  # cudaMemcpyAsync
stage_call: 11.022us  # more for a copy of pageable memory, beyond its bytes
event_call: 0.445us  # a wait, a query, or a record without timing
timed_event_call: 1.117us  # a record with timing
callback_call: 1.483us  # cudaLaunchHostFunc
graph_call: 2.047us  # cudaGraphLaunch
graph_call_per_node: 0.837us  # more for each node
alloc_call: 57.771us  # cudaMalloc and its kin
free_call: 38.892us  # cudaFree and its kin, once the GPU is idle
module_load: 15.249us  # more for a cold kernel's launch
sync_latency: 2.464us  # from the end of the work to the return of a sync
thread_start: 115.314us  # until a new thread's first traced call
callback_wake: 126.668us  # until the sleeping callback thread runs
flag_latency: 1.761us  # until a spin sees a signal
launch_latency: 2.393us  # from a call's return to its work's start
stream_gap: 1.216us  # between operations of a stream in one queue
cross_gap: 5.2us  # between dependent operations in different queues
graph_gap: 0.256us  # between dependent kernels of a graph
block_overhead: 0.656us  # what a block takes beyond its work
copy_overhead: 2.453us  # what a copy takes beyond its bytes
memory_latency: 0.422us  # for each word that a thread reads from device memory
l2_latency: 0.176us  # likewise from L2
link_latency: 1.314us  # likewise from the host
blocks_per_us: 1647.338  # that can be placed
rows_per_us: 752.327  # of a 2D copy on an engine
memory_gb_per_s: 4346.429  # device memory, reads and writes together
sm_gb_per_s: 62.894  # what one SM can move
upload_gb_per_s: 55.597  # pinned, host to device
download_gb_per_s: 55.345  # pinned, device to host
upload_in_duplex: 0.946  # its share of that speed beside a download
download_in_duplex: 0.92  # its share of that speed beside an upload
stage_up_gb_per_s: 9.183  # the host filling a staging buffer
stage_down_gb_per_s: 16.183  # the host emptying one
stage_up_rows_per_us: 84.561  # in 2D, on top of the bytes
stage_down_rows_per_us: 544.916  # likewise
host_copy_gb_per_s: 7.572  # memcpy
fault_read_gb_per_s: 8.543  # a kernel reading managed pages in
fault_write_gb_per_s: 7.866  # a kernel writing to them
host_fault_gb_per_s: 9.557  # the host faulting them back
prefetch_up_gb_per_s: 42.261  # cudaMemPrefetchAsync to the device
prefetch_down_gb_per_s: 16.333  # and to the host
pin_gb_per_s: 3.119  # cudaMallocHost
unpin_gb_per_s: 11  # cudaFreeHost
register_gb_per_s: 32.1  # cudaHostRegister
unregister_gb_per_s: 70.237  # cudaHostUnregister
