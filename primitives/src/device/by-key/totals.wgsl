// For each slot the total of the run before its head. The last takes those of other windows.
var<workgroup> run_totals: array<Total, SLOTS + 1u>;

fn total_in(slot: u32) -> Total {
  return run_totals[slot];
}

// `before` has the slot of the pack's first head, and the total of the run that is open at its start.
fn gather_totals(tile: u32, round: u32, end: u32, heads: u32, before: Value) {
  let items = values_of(tile, round, end);
  var slot = before.f0;
  var total = before.f1;
  for (var j = 0u; j < PACK; j++) { // unrolled
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    if (HOLDS_TOTALS) {
      total = held_totals[round][j];
    } else {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
  // Held totals start with the pack.
  if (HOLDS_TOTALS && before.f0 < SLOTS && (heads & 1u) == 0u) {
    run_totals[before.f0] = combine_items(before.f1, run_totals[before.f0]);
  }
}
