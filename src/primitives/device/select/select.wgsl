// Stream compaction in one pass. A workgroup takes a tile of TILE items through four parts:
//   mark       decides which items stay, as a bit mask
//   rank       numbers them within the tile
//   look_back  learns how many stay in the tiles before it
//   columns    move each array's kept items to its output
// The mask stands between deciding and moving, so that each array is read in the shape that suits its width.

var<workgroup> shared_carry: u32;

fn work(tile: u32) {
  // Long inputs run as several partitions. Each leaves the number kept so far in the header of the next.
  let carry = carried_count();
  // The host cannot know which chunks of a long output the carry points into, so it tries each pair that it may.
  if (TRIES_CHUNKS) {
    if (thread == 0u) {
      shared_carry = carry;
    }
    let carried = workgroupUniformLoad(&shared_carry);
    if (carried < least_carry() || carried > most_carry()) {
      return;
    }
  }
  let count = count_uniformly(thread);
  // Without items, the first tile still passes the count on.
  let last_tile = (max(count, 1u) - 1u) / TILE;
  if (LIMITED && tile > last_tile) {
    skip_tile(tile);
    return;
  }

  item_count = count;
  request_states(tile);
  mark(tile);
  open_states();
  let kept = rank(tile, count - tile * TILE, KEEPS_FIRST && tile == 0u);
  columns_begin(tile);
  let before = carry + look_back(tile, kept);
  if (thread == 0u && tile == last_tile) {
    finish_partition(before + kept);
  }
  columns_finish(tile, before - least_carry(), kept);
}
