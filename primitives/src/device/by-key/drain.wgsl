// Writes an output's part of a window, in packs of whole words. `origin` is the position of slot 0.
fn column_drain(origin: u32, first_slot: u32, slots: u32) {
  let begin = origin + first_slot;
  let end = origin + slots;
  let first_whole = (begin + column_PACK - 1u) / column_PACK;
  if (first_whole + thread < end / column_PACK) {
    // Without a branch the loads overlap.
    var packs: array<column_pack_Loaded, column_ROUNDS>;
    for (var k = 0u; k < column_ROUNDS; k++) { // unrolled
      packs[k] = column_pack_load(min(first_whole + k * THREADS + thread, end / column_PACK - 1u) * column_PACK - origin);
    }
    for (var k = 0u; k < column_ROUNDS; k++) { // unrolled
      let pack = first_whole + k * THREADS + thread;
      if (pack < end / column_PACK) {
        column_pack_store(packs[k], pack * column_PACK - origin, pack);
      }
    }
  }
  // The words at the two ends are shared with other windows or tiles. A thread takes one of their items.
  let in_front = min(first_whole * column_PACK, end) - begin;
  let position = select(max(first_whole, end / column_PACK) * column_PACK - in_front, begin, thread < in_front) + thread;
  if (column_PACK > 1u && position < end) {
    column_one_store(column_one_load(position - origin), position - origin, position);
  }
}
