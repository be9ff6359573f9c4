version: 1
name: Teaching pair of GPUs
measured: false
about: Two H200s, each with a link of its own to the host. The speed between them is a round guess.
base: h200
devices: 2
peer_gb_per_s: 300
