version: 1
name: NVIDIA H200
measured: true
about: Measured on 2027-01-02 with a driver for CUDA 13.0, under the tracer. Sizes and counts that CUDA does not report are those seen on an H200.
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
call_gap: 1.216us  # from one traced call to the next
launch_call: 6.322us  # cudaLaunchKernel
first_call: 8.841us  # more for the first launch or copy of a run
switch_call: 0.162us  # more for one that follows another kind of call
copy_call: 3.73us  # cudaMemcpyAsync
stage_call: 16.704us  # more for a copy of pageable memory, beyond its bytes
event_call: 0.949us  # a wait, a query, or a record without timing
timed_event_call: 2.008us  # a record with timing
callback_call: 2.273us  # cudaLaunchHostFunc
graph_call: 3.43us  # cudaGraphLaunch
graph_call_per_node: 1.534us  # more for each node
instantiate_per_node: 7.642us  # to capture and instantiate a graph
update_per_node: 2.109us  # to capture a graph and update another
batch_call_per_copy: 1us  # what a batch adds to copy_call
alloc_call: 117.525us  # cudaMalloc and related calls
free_call: 57.333us  # cudaFree and related calls, once the GPU is idle
module_load: 24.617us  # more for a cold kernel's launch
sync_latency: 2.996us  # from the end of the work to the return of a sync
thread_start: 31.982us  # until a new thread's first traced call
callback_wake: 77.748us  # until the sleeping callback thread runs
flag_latency: 1.636us  # until a spin sees a signal
fault_start: 62.335us  # what faulting a region in takes beyond its bytes
launch_latency: 1.847us  # from a call's return to its work's start
stream_gap: 1.184us  # between operations of a stream in one queue
cross_gap: 4.8us  # between dependent operations in different queues
graph_gap: 0.256us  # between dependent kernels of a graph
block_overhead: 0.688us  # what a block takes beyond its work
copy_overhead: 2.484us  # what a copy takes beyond its bytes
batched_copy: 0.095us  # the least that a copy of a batch takes
memory_latency: 0.406us  # for each word that a thread reads from device memory
l2_latency: 0.172us  # likewise from L2
link_latency: 1.325us  # likewise from the host
blocks_per_us: 1647.365  # that can be placed
rows_per_us: 734.717  # of a 2D copy on an engine
memory_gb_per_s: 3898.052  # device memory, reads and writes together
sm_gb_per_s: 62.3  # what one SM can move
upload_gb_per_s: 55.476  # pinned, host to device
download_gb_per_s: 55.55  # pinned, device to host
upload_in_duplex: 0.947  # its share of that speed during a download
download_in_duplex: 0.921  # its share of that speed during an upload
stage_up_gb_per_s: 7.108  # the host filling a staging buffer
stage_down_gb_per_s: 13.004  # the host emptying one
stage_up_rows_per_us: 39.8  # rows of 256 bytes, on top of the bytes
stage_down_rows_per_us: 466.395  # likewise
host_copy_gb_per_s: 5.964  # memcpy
fault_read_gb_per_s: 4.732  # a kernel reading managed pages in
fault_write_gb_per_s: 4.649  # a kernel writing to them
host_fault_gb_per_s: 3.36  # the host faulting them back
prefetch_up_gb_per_s: 42.016  # cudaMemPrefetchAsync to the device
prefetch_down_gb_per_s: 9.291  # and to the host
pin_gb_per_s: 1.897  # cudaMallocHost
unpin_gb_per_s: 5.891  # cudaFreeHost
register_gb_per_s: 19.448  # cudaHostRegister
unregister_gb_per_s: 51.158  # cudaHostUnregister
