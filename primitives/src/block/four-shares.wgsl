// A workgroup merges tiles of four runs in turn. The algorithm has `search(tile, side)`, which finds where the tile's items
// begin in each run, or with side 1 where they end, and `merge_share(share)`.

struct Share {
  begins: vec4u,
  ends: vec4u,
  // In the output.
  position: u32,
}

var<workgroup> shared_share: Share;

// Two threads search for each tile, and the searches of many tiles wait for memory together.
fn merge_tiles(first_tile: u32, tiles: u32, step: u32) {
  for (var first = first_tile; first < tiles; first += THREADS / 2u * step) {
    let turns = min((tiles - first + step - 1u) / step, THREADS / 2u);
    var found: Share;
    if (thread / 2u < turns) {
      found = search(first + thread / 2u * step, thread & 1u);
    }
    for (var turn = 0u; turn < turns; turn++) {
      if (thread == 2u * turn) {
        shared_share.begins = found.begins;
        shared_share.position = found.position;
      } else if (thread == 2u * turn + 1u) {
        shared_share.ends = found.ends;
      }
      let share = workgroupUniformLoad(&shared_share);
      merge_share(share);
    }
  }
}
