version: 1
name: NVIDIA L4
measured: false
about: From published figures, which are 300 GB/s for the memory and PCIe 4.0 x16 for the link. Each speed is the share of its peak that an H200 reached. All other times are the H200's.
base: h200
compute_capability: 89
sms_in_groups: 1
multiprocessors: 58
threads_per_sm: 1536
blocks_per_sm: 24
shared_memory_per_sm: 100KiB
shared_memory_per_block: 99KiB
l2_cache: 48MiB
copy_engines: 2
memory_gb_per_s: 271
upload_gb_per_s: 26.7
download_gb_per_s: 27.3
prefetch_up_gb_per_s: 21.1
