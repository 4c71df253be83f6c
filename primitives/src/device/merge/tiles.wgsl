// A workgroup fills tiles of the output in turn. It sorts that tile of the input, or merges its share of each run. Few
// workgroups fit a multiprocessor, so each loads its next tile while it works on one.

// Threads go through their packs in different orders, which keeps them off each other's banks.
fn turn() -> u32 {
  return min(thread, THREADS - 1u) / TURN_LANES % PACK;
}

// Item i becomes item `i ^ turn()`.
fn turned(items: array<Slot, PACK>) -> array<Slot, PACK> {
  var after = items;
  for (var bit = 0u; bit < PACK_BITS; bit++) { // unrolled
    let before = after;
    for (var i = 0u; i < PACK; i++) { // unrolled
      after[i] = either(before[i], before[i ^ (1u << bit)], (turn() & (1u << bit)) != 0u);
    }
  }
  return after;
}

fn pack_from(place: u32) -> array<Slot, PACK> {
  var items: array<Slot, PACK>;
  for (var i = 0u; i < PACK; i++) { // unrolled
    items[i] = slots[min(place, THREADS * ITEMS - PACK) + (i ^ turn())];
  }
  return turned(items);
}

fn fill_tile(position: u32, shares: Shares) {
  let starts = starts_of(shares.counts);
  let count = starts.w + shares.counts.w;
  let shifts = (first_packs(shares) * PACK + shares.begins % PACK - starts) * u32(PACK > 1u && WAYS > 1u);
  if (WAYS == 1u) {
    sort_slots(0u, count, thread, parameters.count);
  } else if (WAYS == 2u) {
    merge_shifted(0u, starts.y, count, min(thread, THREADS - 1u) * ITEMS, shifts.xy);
  } else {
    merge_four(starts, count, shifts);
  }
  // No item may get lost, so such a tile is written as it was.
  if (atomicLoad(&paths_differ) != 0u) {
    for (var k = 0u; k < ROUNDS * PACK; k++) {
      let place = (k / PACK * THREADS + thread) * PACK + k % PACK;
      if (place < count) {
        let index = place + of_run(shares.begins - starts, starts, place);
        slots[place] = item_slots(item_words(index, place >= starts.y), index, place >= starts.y)[0];
      }
    }
  }
  if (HOLDS) {
    held_write(position, count);
  }
  // A thread has written out the slots that it loads, so only these need barriers.
  if (INDEXES) {
    workgroupBarrier();
    indexed_write(position, count);
    workgroupBarrier();
  }
}

fn work(workgroup: u32) {
  count_all();
  let own = min(thread, THREADS - 1u);
  let step = parameters.workgroups;
  let first = parameters.first_tile + workgroup;
  var found = found_shares(first);
  let fit = WAYS > 1u && total > TILE && splits_hold();
  var next: Shares;
  var loaded: array<pack_Words, ROUNDS>;
  for (var tile = first; tile < parameters.end_tile + step; tile += step) {
    let shares = next;
    if (tile > first) {
      let starts = first_packs(shares);
      for (var r = 0u; r < ROUNDS; r++) { // unrolled
        let pack = r * THREADS + own;
        let items = turned(pack_slots(loaded[r], pack + of_run(shares.begins / PACK - starts, starts, pack), pack >= starts.y));
        if (r * PACK + PACK < ITEMS + 1u || pack < THREADS * ITEMS / PACK) {
          for (var i = 0u; i < PACK; i++) { // unrolled
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
        }
      }
      workgroupBarrier();
    }
    if (tile < parameters.end_tile) {
      next = shares_of(tile, found, fit);
      let starts = first_packs(next);
      for (var r = 0u; r < ROUNDS; r++) { // unrolled
        let pack = r * THREADS + own;
        // Threads without a pack load the first, which costs no more memory.
        let needed = select(0u, pack, pack < THREADS * ITEMS / PACK);
        loaded[r] = pack_words(needed + of_run(next.begins / PACK - starts, starts, needed), needed >= starts.y);
      }
      found = found_shares(tile + step);
    }
    if (tile > first) {
      fill_tile((tile - step) * TILE, shares);
    }
  }
}
