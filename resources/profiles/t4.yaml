version: 1
name: Tesla T4
measured: false
about: From published figures, which are 320 GB/s for the memory and PCIe 3.0 x16 for the link. Each speed is the share of its peak that an H200 reached. All other times are the H200's.
base: h200
compute_capability: 75
sms_in_groups: 1
multiprocessors: 40
threads_per_sm: 1024
blocks_per_sm: 16
shared_memory_per_sm: 64KiB
shared_memory_per_block: 64KiB
l2_cache: 4MiB
copy_engines: 3
memory_gb_per_s: 289
upload_gb_per_s: 13.3
download_gb_per_s: 13.7
prefetch_up_gb_per_s: 10.5
