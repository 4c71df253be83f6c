// Writes the first `count` slots from `position` on. A dispatch has the output from `written_from` to `written_end`.
fn column_write(position: u32, count: u32) {
  let skipped = max(position, parameters.written_from) - position;
  let end = min(count, parameters.written_end - position);
  let first_pack = position / column_PACK - parameters.written_from / column_PACK + thread;
  // A branch for each item would make its loads wait for those of the item before.
  if (skipped == 0u && end == TILE) {
    for (var r = 0u; r < column_ROUNDS; r++) { // unrolled
      let place = (r * THREADS + min(thread, THREADS - 1u)) * column_PACK;
      if ((r + 1u) * THREADS * column_PACK <= TILE || place < TILE) {
        column_store(place, first_pack + r * THREADS, (1u << column_PACK) - 1u);
      }
    }
  } else {
    for (var r = 0u; r < column_ROUNDS; r++) {
      let place = (r * THREADS + thread) * column_PACK;
      let wanted = pb_low_bits(min(max(end, place) - place, column_PACK)) & ~pb_low_bits(max(skipped, place) - place);
      if (wanted != 0u) {
        column_store(place, first_pack + r * THREADS, wanted);
      }
    }
  }
}
