version: 1
name: NVIDIA A100-SXM4-40GB
measured: false
about: From published figures, which are 1555 GB/s for the memory and PCIe 4.0 x16 for the link. Each speed is the share of its peak that an H200 reached. All other times are the H200's.
base: h200
compute_capability: 80
sms_in_groups: 1
multiprocessors: 108
threads_per_sm: 2048
blocks_per_sm: 32
shared_memory_per_sm: 164KiB
shared_memory_per_block: 163KiB
l2_cache: 40MiB
copy_engines: 3
memory_gb_per_s: 1407
upload_gb_per_s: 26.7
download_gb_per_s: 27.3
prefetch_up_gb_per_s: 21.1
