version: 1
name: Teaching GPU with one copy engine
measured: false
about: An H200, except that uploads and downloads take turns on one engine, as on many small GPUs.
base: h200
copy_engines: 1
