version: 1
title: The strided copy that got slower
chapter: Puzzles
about: |
  Two images and a map go up, and two results come down, in ten tiles of columns on three streams.
  Tiling the downloads cost nothing. Tiling the uploads too cost about 20 ms, and nobody found out why.

  The images are 40,960 bytes by 4,096 rows, and the map has 8 bytes a pixel. A tile is 4,096
  columns, so it takes a **2D copy**. Each tile's kernel also reads a margin to its left.

  `shrink` divides the rows; at 1, the full size, the run needs 2 GB on each side. The kernels' time
  is a guess. The last two variants time one 2D copy alone.
question: How well do this variant's 2D copies perform?
params:
  shrink: 8
  memory: pinned
  tiled_uploads: false
  with_event: false
  margin: 64
  full_work: 20ms
  one_copy: false
  width: 16B
  direction: up
  rows: $(4096 / shrink)
streams:
  s: {count: 3}
buffers:
  host_image: {memory: $memory, size: $(40960 * rows), count: 2}
  host_map: {memory: $memory, size: $(8 * 40960 * rows)}
  host_result: {memory: $memory, size: $(40960 * rows), count: 2}
  image: {memory: device, size: $(40960 * rows), count: 2}
  map: {memory: device, size: $(8 * 40960 * rows)}
  result: {memory: device, size: $(40960 * rows), count: 2}
steps:
  - timer:
      name: all_tiles
      bytes: $(12 * 40960 * rows)
      note: Its rate counts both directions.
      when: $(not one_copy)
      steps:
        - repeat:
            times: 1
            when: $(not tiled_uploads)
            steps:
              - copy: {from: host_image0, to: image0, stream: s0, label: image}
              - copy: {from: host_image1, to: image1, stream: s0, label: image}
              - copy: {from: host_map, to: map, stream: s0, label: map}
              - sync: {stream: s0}
        - repeat:
            times: 10
            as: i
            let: {lane: s$(i % 3), at: $(i * 4096), left: "$(min(margin, i * 4096))"}
            steps:
              - repeat:
                  times: 2
                  as: n
                  when: $tiled_uploads
                  steps:
                    - copy:
                        from: {buffer: host_image$n, offset: $at, width: 4096, rows: $rows, pitch: 40960}
                        to: {buffer: image$n, offset: $at, width: 4096, rows: $rows, pitch: 40960}
                        stream: $lane
                        label: image$i
              - copy:
                  from: {buffer: host_map, offset: $(8 * at), width: $(8 * 4096), rows: $rows, pitch: $(8 * 40960)}
                  to: {buffer: map, offset: $(8 * at), width: $(8 * 4096), rows: $rows, pitch: $(8 * 40960)}
                  stream: $lane
                  label: map$i
                  when: $tiled_uploads
              - wait: {event: uploaded, stream: $lane, label: wait$i, when: $(with_event and i > 0)}
              - record: {event: uploaded, stream: $lane, timing: false, when: $with_event}
              - kernel:
                  name: tile$i
                  stream: $lane
                  total_duration: $(full_work / shrink / 10)
                  blocks: 1024
                  threads: 512
                  reads:
                    - {buffer: image0, offset: $(at - left), width: $(4096 + left), rows: $rows, pitch: 40960}
                    - {buffer: image1, offset: $(at - left), width: $(4096 + left), rows: $rows, pitch: 40960}
                    - {buffer: map, offset: $(8 * at), width: $(8 * 4096), rows: $rows, pitch: $(8 * 40960)}
                  writes:
                    - {buffer: result0, offset: $at, width: 4096, rows: $rows, pitch: 40960}
                    - {buffer: result1, offset: $at, width: 4096, rows: $rows, pitch: 40960}
              - repeat:
                  times: 2
                  as: n
                  steps:
                    - copy:
                        from: {buffer: result$n, offset: $at, width: 4096, rows: $rows, pitch: 40960}
                        to: {buffer: host_result$n, offset: $at, width: 4096, rows: $rows, pitch: 40960}
                        stream: $lane
                        label: result$i
        - sync: {device: all}
  # For the sweep of row width: 4 MiB of the map, as rows with a gap of their own width between them.
  - timer:
      name: one_copy
      bytes: 4MiB
      when: $one_copy
      steps:
        - copy:
            from: {buffer: host_map, width: $width, rows: $(4MiB / width), pitch: $(2 * width)}
            to: {buffer: map, width: $width, rows: $(4MiB / width), pitch: $(2 * width)}
            stream: s0
            label: rows
            when: $(direction == up)
        - copy:
            from: {buffer: map, width: $width, rows: $(4MiB / width), pitch: $(2 * width)}
            to: {buffer: host_map, width: $width, rows: $(4MiB / width), pitch: $(2 * width)}
            stream: s0
            label: rows
            when: $(direction == down)
        - sync: {stream: s0}
variants:
  whole:
    about: Pinned memory; the uploads are whole, and only the downloads are tiled.
    expect: [{serial: [map, tile0]}, {overlap: [result0, tile1]}, {no_finding: strided_copy}, {no_problem: race}, {slower_than: {variant: tiled-with-event, by: 1.1}}]
    choices: [They mostly overlap the kernels, They add their whole time]
    answer: They mostly overlap the kernels
    explanation: |
      Each tile's [results come down](op:result0) while later tiles are worked on, so tiling the
      downloads is nearly free. The tiles interleave in memory but share no byte, and the check rightly
      finds no race. Only the start has no overlap: no kernel runs until [the map](op:map) is uploaded.
  tiled:
    about: Pinned memory; the uploads are tiled too.
    set: {tiled_uploads: true}
    expect: [{overlap: [map1, tile0]}, {no_finding: strided_copy}, {problem: race}]
    choices: [Slower than whole uploads, Faster than whole uploads, "Faster, but not safe"]
    answer: Faster, but not safe
    explanation: |
      The slowdown did not come back: at full size an H200 took about 44 ms, against 55 ms with
      [whole uploads](variant:whole). Rows this wide copy at nearly full speed, and the kernels now
      overlap the copies. But the check finds a bug. [The second tile's kernel](op:tile1) reads a margin
      that [another stream uploaded](op:image0), with no event between them.
  tiled-with-event:
    about: Tiled uploads, and each kernel waits for an event after the previous tile's uploads.
    set: {tiled_uploads: true, with_event: true}
    expect: [{overlap: [map1, tile0]}, {no_problem: race}]
    choices: [Slower than whole uploads, Faster than whole uploads, "Faster, but not safe"]
    answer: Faster than whole uploads
    explanation: |
      [The wait](op:wait1) removes the race and costs almost nothing, as uploads take turns on their
      engine anyway. That is also why [the race](variant:tiled) would be hard to catch by testing. The
      link to the GPU is now busy nearly all the time, so no other tiling could gain much.
  whole-pageable:
    about: Pageable memory; only the downloads are tiled.
    set: {memory: pageable}
    expect: [{finding: pageable_copy}, {serial: [result0, tile1]}, {slower_than: {variant: whole, by: 2}}]
    choices: [They mostly overlap the kernels, They add their whole time]
    answer: They add their whole time
    explanation: |
      [A download](op:result0) into pageable memory blocks the host until it is done, so
      [the next kernel](op:tile1) is not launched before then. The three streams run as one. At full
      size an H200 took nearly half a second, about nine times as long as
      [with pinned memory](variant:whole).
  tiled-pageable:
    about: Pageable memory; the uploads are tiled too.
    set: {tiled_uploads: true, memory: pageable}
    expect: [{finding: pageable_copy}, {serial: [result0, image1]}, {problem: race}, {slower_than: {variant: tiled, by: 3}}]
    choices: [The tiles overlap as they did when pinned, The tiles run one after another]
    answer: The tiles run one after another
    explanation: |
      [The second tile's upload](op:image1) is issued only when the first tile is back, so tiling saves
      nothing, and any cost per row or per call is pure loss. That makes pageable memory a suspect for
      the 20 ms. It is not proved: on an H200 this took about as long as
      [whole uploads](variant:whole-pageable), and runs differed by more than the two variants did.
  narrow-rows:
    about: One pinned upload of 4 MiB, in rows of 16 bytes.
    set: {one_copy: true}
    expect: [{finding: strided_copy}, {slower_than: {variant: wide-rows, by: 1.5}}]
    choices: [It runs near the link's speed, It is several times slower]
    answer: It is several times slower
    explanation: |
      Each row of a 2D copy has a fixed cost, and [this one](op:rows) has over a quarter of a million.
      On an H200 it moved 6 to 9 GB/s, and from pageable memory little over 1 GB/s.
      [Plot the rate against row width](sweep:width=16B,64B,256B,1KiB,4KiB,32KiB&direction=up,down&memory=pinned,pageable),
      in both directions and for both kinds of memory.
  wide-rows:
    about: One pinned upload of 4 MiB, in rows of 4,096 bytes, as in the tiles.
    set: {one_copy: true, width: 4KiB}
    expect: [{no_finding: strided_copy}]
    choices: [It runs near the link's speed, It is several times slower]
    answer: It runs near the link's speed
    explanation: |
      With rows this wide, the bytes of [the copy](op:rows) cost far more than its rows. So on an H200
      the stride alone cannot explain the puzzle, as it could have for [narrow rows](variant:narrow-rows).
      An older GPU may need wider rows: [plot the rate against row width](sweep:width=16B,64B,256B,1KiB,4KiB,32KiB&direction=up,down) on yours.
