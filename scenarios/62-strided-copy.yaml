version: 1
title: Copying an image in tiles
chapter: Puzzles
about: |
  A program uploads two images and a map, and downloads two results. It divides the work into ten tiles,
  and uses three streams. Each tile is a group of columns. Is it faster to copy each tile separately?

  A programmer found that downloading in tiles added no time. Uploading in tiles too made the program
  about 20 ms slower, and nobody found the reason.

  Each image has 4,096 rows of 40,960 bytes, and the map has 8 bytes for each pixel. A tile has 4,096
  columns, so its rows have gaps between them in memory. It needs a [strided copy](term:strided-copy),
  also called a 2D copy. The kernel of each tile also reads a few columns from the tile on its left.

  The parameter `shrink` divides the number of rows. Set it to 1 for the full size, which needs 2 GB on
  the host and 2 GB on the GPU. The duration of the kernels is a guess. The last two variants time a
  single 2D copy.
question: What happens with the 2D copies in this variant?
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
      note: The rate includes both the uploads and the downloads.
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
  # This copy shows the effect of the row width. It moves 4 MiB, and each gap is as wide as a row.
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
    about: The memory is pinned. The host uploads the whole images, and downloads the results in tiles.
    expect: [{serial: [map, tile0]}, {overlap: [result0, tile1]}, {no_finding: strided_copy}, {no_problem: race}, {slower_than: {variant: tiled-with-event, by: 1.1}}, {overlap: [result5, tile6]}]
    choices: [The downloads and the kernels take turns, The downloads mostly overlap the kernels]
    answer: The downloads mostly overlap the kernels
    explanation: |
      The GPU [downloads the results of one tile](op:result0) while it processes later tiles. So the
      downloads add almost no time. The rows of different tiles lie between each other in memory, but
      they share no bytes. The check therefore finds no [race](term:race). Only the uploads do not
      [overlap](term:overlap) anything, because no kernel starts until [the map](op:map) is on the GPU.

      On a GPU with a slower link to the host, such as a T4, the downloads take longer than the kernels
      and add more time.
    otherwise:
      The downloads mostly overlap the kernels:
        expect: [{overlap: [result0, tile1]}, {overlap: [result1, tile2]}, {overlap: [result2, tile4]}]
  tiled:
    about: The memory is pinned. The host both uploads and downloads in tiles.
    set: {tiled_uploads: true}
    expect: [{overlap: [map1, tile0]}, {no_finding: strided_copy}, {problem: race}]
    choices: [The uploads and the kernels take turns, The uploads overlap the kernels safely, "The uploads overlap, but with a race"]
    answer: The uploads overlap, but with a race
    explanation: |
      The uploads now [overlap](term:overlap) the kernels, and rows of this width copy at almost full
      speed. So the program is not slower here. At full size, an H200 took about 44 ms, compared with
      about 55 ms for [whole uploads](variant:whole).

      But the check finds a [race](term:race). [The kernel of the second tile](op:tile1) reads some
      columns that [another stream uploaded](op:image0), and no [event](term:event) orders the two.
    otherwise:
      "The uploads overlap, but with a race":
        expect: [{overlap: [image1, tile0]}, {problem: race}]
  tiled-with-event:
    about: The memory is pinned, and all copies are in tiles. Each kernel waits for the previous tile's uploads.
    set: {tiled_uploads: true, with_event: true}
    expect: [{overlap: [map1, tile0]}, {no_problem: race}]
    choices: [The uploads and the kernels take turns, The uploads overlap the kernels safely, "The uploads overlap, but with a race"]
    answer: The uploads overlap the kernels safely
    explanation: |
      [The wait](op:wait1) for an [event](term:event) removes the [race](term:race). It costs almost no
      time, because the uploads already take turns on one [copy engine](term:copy-engine). For the same
      reason, a test would rarely show [the race](variant:tiled).

      This run is faster than [whole uploads](variant:whole). The link to the GPU is now busy almost all
      the time, so different tiles could not save much more.
    otherwise:
      The uploads overlap the kernels safely:
        expect: [{overlap: [image1, tile0]}, {no_problem: race}]
  whole-pageable:
    about: The memory is pageable. The host uploads the whole images, and downloads the results in tiles.
    set: {memory: pageable}
    expect: [{finding: pageable_copy}, {serial: [result0, tile1]}, {slower_than: {variant: whole, by: 1.5}}]
    choices: [The downloads and the kernels take turns, The downloads mostly overlap the kernels]
    answer: The downloads and the kernels take turns
    explanation: |
      [A download](op:result0) into [pageable memory](term:pageable-memory) makes the host wait until it
      has ended. The host launches [the next kernel](op:tile1) only after that. So the three streams
      behave like one stream.

      At full size, an H200 took almost half a second. That is about nine times as long as
      [with pinned memory](variant:whole). The difference is smaller on a GPU with a slower link to the
      host.
  tiled-pageable:
    about: The memory is pageable. The host both uploads and downloads in tiles.
    set: {tiled_uploads: true, memory: pageable}
    expect: [{finding: pageable_copy}, {serial: [result0, image1]}, {problem: race}, {slower_than: {variant: tiled, by: 2}}]
    choices: [The tiles run one after another, Several tiles run at the same time]
    answer: The tiles run one after another
    explanation: |
      The host issues [the upload of the second tile](op:image1) only after it has downloaded the first
      tile. So the tiles save no time, and each extra row or call adds time. The check also reports the
      same [race](term:race) as [with pinned memory](variant:tiled).

      [Pageable memory](term:pageable-memory) could therefore explain the extra 20 ms, but this is not
      proved. On an H200, this variant took about as long as [whole uploads](variant:whole-pageable).
      Two runs of one variant differed more than the two variants did.
  narrow-rows:
    about: The host uploads 4 MiB of pinned memory in one 2D copy. Each row has 16 bytes.
    set: {one_copy: true}
    expect: [{finding: strided_copy}, {slower_than: {variant: wide-rows, by: 1.5}}]
    choices: [About as fast as a copy without gaps, Much slower than a copy without gaps]
    answer: Much slower than a copy without gaps
    explanation: |
      Each row of a 2D copy takes some extra time, and [this copy](op:rows) has more than 250,000 rows.
      On an H200, it moved 6 to 9 GB/s, although the link can carry about 50 GB/s. From
      [pageable memory](term:pageable-memory), it moved only about 1 GB/s. The difference can be smaller
      on a GPU with a slower link.

      [Plot the rate against the row width](sweep:width=16B,64B,256B,1KiB,4KiB,32KiB&direction=up,down&memory=pinned,pageable)
      for both directions and both kinds of memory.
    otherwise:
      About as fast as a copy without gaps:
        expect: [{faster_than: {variant: wide-rows, by: 0.7}}]
        explanation: |
          A [copy engine](term:copy-engine) needs some time for each row. But the link of this GPU is
          slow, so the bytes take almost as long as the rows. On a faster link, the narrow rows are
          several times slower.
  wide-rows:
    about: The host uploads 4 MiB of pinned memory in one 2D copy. Each row has 4,096 bytes, as in a tile.
    set: {one_copy: true, width: 4KiB}
    expect: [{no_finding: strided_copy}]
    choices: [About as fast as a copy without gaps, Much slower than a copy without gaps]
    answer: About as fast as a copy without gaps
    explanation: |
      With wide rows, [the copy](op:rows) spends almost all its time moving bytes. The extra time for
      each row is small. So on an H200, the gaps between the rows cannot explain the extra 20 ms. With
      [narrow rows](variant:narrow-rows), they could.

      An older GPU may need wider rows to reach its full speed.
      [Plot the rate against the row width](sweep:width=16B,64B,256B,1KiB,4KiB,32KiB&direction=up,down)
      on your GPU.
