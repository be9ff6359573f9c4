version: 1
name: Teaching GPU with one queue
measured: false
about: An H200, except that all streams share one hardware queue for each engine, as before Hyper-Q.
base: h200
hardware_queues: 1
