// A workgroup fills one tile of the output. It sorts that tile of the input, or merges its share of each run.

// Whether the tiles' shares fit together. The entry that says otherwise may be from an earlier pass, so it is checked.
fn splits_hold() -> bool {
  let named = split_at(0u).x;
  return named == 0u || named - 1u > (total - 1u) / TILE || all(split_at(2u * named) <= vec4u(TILE));
}

fn work(workgroup: u32) {
  count_all();
  let tile = parameters.first_tile + workgroup * parameters.direction;
  let position = tile * TILE;
  let count = min(max(total, position) - position, TILE);
  // Without shares that fit, the items stay where they are.
  var begins = vec4u(position);
  var counts = vec4u(count, 0u, 0u, 0u);
  if (WAYS > 1u) {
    let found_begins = split_at(2u * tile + 1u);
    let found_counts = split_at(2u * tile + 2u);
    if (!SORTS && total <= TILE) {
      begins.y = boundary;
      counts = select(counts, vec4u(boundary, total - boundary, 0u, 0u), count > 0u);
    } else if (count > 0u && splits_hold()) {
      begins = found_begins;
      counts = found_counts;
    }
  }
  let starts = vec4u(0u, counts.x, counts.x + counts.y, count - counts.w);
  let shifts = begins - starts;

  if (count > 0u) {
    let own = min(thread, THREADS - 1u);
    var loaded: array<Slot, ITEMS>;
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      let place = k * THREADS + own;
      var shift = shifts.x;
      if (WAYS > 1u) {
        shift = select(shift, shifts.y, place >= starts.y);
      }
      if (WAYS > 2u) {
        shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
      }
      loaded[k] = slot_at(place + shift, place < count);
    }
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      slots[k * THREADS + own] = loaded[k];
    }
  }
  workgroupBarrier();

  if (WAYS == 1u) {
    sort_slots(0u, count, thread, parameters.count);
  } else if (WAYS == 2u) {
    merge_slots(0u, starts.y, count, thread * ITEMS);
  } else {
    // The threads that the first two runs do not need merge the other two. A tile leaves one thread spare for that.
    let early = (starts.z + ITEMS - 1u) / ITEMS;
    var plan = select(
      vec4u(starts.zw, count, starts.z + (thread - early) * ITEMS),
      vec4u(starts.xyz, thread * ITEMS),
      thread < early,
    );
    for (var level = 0u; level < 2u; level++) {
      merge_slots(plan.x, plan.y, plan.z, plan.w);
      plan = vec4u(0u, starts.z, count, thread * ITEMS);
    }
  }
  keys_write(position, count);
  if (HAS_VALUES) {
    values_write(position, count);
  }
}
