// Writes items of 1 or 2 bytes. WGSL stores nothing smaller than a word, so the thread with the first of a run's items
// in a word takes the others from the stage. Only the words at the ends of a run need atomics.
fn column_write(item: array<u32, 1>, to: Destination) {
  let run = run_of(to.digit);
  let byte = column_address(to.position);
  let items = min(min(run.y - to.place, parameters.room - to.position), 4u);
  let mask = pb_low_bits(8u * column_SIZE * items) << (byte % 4u * 8u);
  var bits = item[0];
  for (var j = 0u; j < column_OTHERS; j++) { // unrolled
    bits |= atomicLoad(&stage[to.on_stage + j + 1u]) << (8u * column_SIZE * (j + 1u));
  }
  if (mask == 0xffffffffu) {
    column_store(byte / 4u, bits);
  } else if ((byte % 4u == 0u) | (to.place == run.x) | (to.position == 0u)) {
    column_merge(byte / 4u, mask, bits << (byte % 4u * 8u));
  }
}
