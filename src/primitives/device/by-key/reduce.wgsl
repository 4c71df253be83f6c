// The second sweep of a reduce by key. At each head the run before it is complete. Those totals gather in workgroup
// memory, a window at a time, and leave it side by side, as packs of whole words.
const SLOTS = THREADS * SLOTS_OF_THREAD;
var<workgroup> run_totals: array<Total, SLOTS>;

// `first` is the number of heads before the one that fills slot 0.
fn gather_totals(before_group: Value, first: u32) {
  for (var k = 0u; k < ROUNDS; k++) { // unrolled
    var running = combine(before_group, in_group[k]);
    var slot = running.f0 - first;
    for (var j = 0u; j < PACK; j++) { // unrolled
      let item = tile_values[k][j];
      if ((item.f0 > 0u) & (slot < SLOTS)) {
        run_totals[slot] = running.f1;
      }
      slot += item.f0;
      running = combine(running, item);
    }
  }
}

// Writes the window that starts at the position `first`, as far as it lies from `begin` to `end`.
fn drain_totals(first: u32, begin: u32, end: u32) {
  for (var slot = thread * OUTPUT_PACK; slot < SLOTS && first + slot < end; slot += THREADS * OUTPUT_PACK) {
    let position = first + slot;
    if (position >= begin && position + OUTPUT_PACK <= end) {
      var totals: array<Total, OUTPUT_PACK>;
      for (var j = 0u; j < OUTPUT_PACK; j++) { // unrolled
        totals[j] = run_totals[slot + j];
      }
      store_pack(totals, position / OUTPUT_PACK, pb_low_bits(OUTPUT_PACK));
    } else if (OUTPUT_PACK > 1u) {
      // This word is shared with a neighbouring tile.
      for (var at = max(position, begin); at < min(position + OUTPUT_PACK, end); at++) {
        store_one(array(run_totals[at - first]), at, 1u);
      }
    }
  }
}

fn write_results(tile: u32, count: u32, heads: u32, scanned: Totals) {
  // The very last run has no head after it, and the very first head no run before it.
  let ends_all = ENDS_INPUT && tile == last_tile(count);
  let totals = heads + u32(ends_all);
  let skipped = max(least_carry(), 1u);
  let begin = max(scanned.before.f0, 1u) - skipped;
  let end = max(scanned.before.f0 + totals, 1u) - skipped;
  for (var done = 0u; totals > 0u && done < totals + OUTPUT_PACK - 1u; done += SLOTS) {
    let first = begin - begin % OUTPUT_PACK + done;
    if (done > 0u) {
      workgroupBarrier();
    }
    gather_totals(scanned.before_group, first + skipped);
    if (ends_all && thread == 0u && end - 1u - first < SLOTS) {
      run_totals[end - 1u - first] = scanned.after.f1;
    }
    workgroupBarrier();
    drain_totals(first, begin, end);
  }
}
