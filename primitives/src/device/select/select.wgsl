// Stream compaction in one pass. A workgroup takes a tile of TILE items through four parts:
//   mark       decides which items stay, as a bit mask
//   rank       numbers them within the tile
//   look_back  learns how many stay in the tiles before it
//   columns    move each array's kept items to its output
// The mask stands between deciding and moving, so that each array is read in the shape that suits its width.

fn work(tile: u32) {
  let carry = carried_count();
  let opened = open_tile(tile, carry);
  if (!opened.has_work) {
    return;
  }
  let count = opened.count;
  mark(tile);
  open_states();
  let kept = rank(tile, count - tile * TILE, KEEPS_FIRST && tile == 0u);
  columns_begin(tile);
  let before = carry + look_back(tile, kept);
  if (thread == 0u && tile == last_tile(count)) {
    finish_partition(before + kept);
  }
  columns_finish(tile, count, before, kept);
}
