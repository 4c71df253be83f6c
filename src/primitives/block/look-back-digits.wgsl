// The look-back for a value of each digit. Thread d walks back through the states of digit d on its own, until it
// meets an inclusive one or a late tile. The workgroup then works out the nearest late tile together.

// The index of that tile plus one, or 0.
var<workgroup> nearest_stop: atomic<u32>;

// Every thread calls this with its digit's total, as early as it can.
fn post_total(tile: u32, total: Value) {
  if (thread < DIGITS) {
    post(tile, thread, OWN, total);
  }
}

// Returns the total of this thread's digit in the tiles before this one.
fn look_back(tile: u32, total: Value) -> Value {
  var patience = PATIENCE;
  var before = identity();
  var end = select(0u, tile, thread < DIGITS);
  loop {
    while (end > 0u) {
      let state = poll(end - 1u, thread, patience);
      if (state.status == 0u) {
        atomicMax(&nearest_stop, end);
        break;
      }
      before = combine(state.value, before);
      end = select(end - 1u, 0u, state.status == INCLUSIVE);
    }
    let late = uniform_nearest_stop();
    if (late == 0u) {
      break;
    }
    if (thread == 0u) {
      atomicStore(&nearest_stop, 0u);
    }
    workgroupBarrier();
    let helped = recompute(late - 1u);
    if (end == late) {
      post(late - 1u, thread, HELPED, helped);
      before = combine(helped, before);
      end--;
    }
    patience = 1u;
  }
  if (thread < DIGITS) {
    post(tile, thread, INCLUSIVE, combine(before, total));
  }
  close_states(tile);
  return before;
}
