// The look-back for a value of each digit. Thread d walks back through the states of digit d on its own, until it
// meets an inclusive one or a late tile. The workgroup then works out the nearest late tile together.

// The index of that tile plus one, or 0, and the same as a plain word for workgroupUniformLoad.
var<workgroup> nearest_late: atomic<u32>;
var<workgroup> agreed_late: u32;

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
        atomicMax(&nearest_late, end);
        break;
      }
      before = combine(state.value, before);
      end = select(end - 1u, 0u, state.status == INCLUSIVE);
    }
    workgroupBarrier();
    if (thread == 0u) {
      agreed_late = atomicExchange(&nearest_late, 0u);
    }
    let late = workgroupUniformLoad(&agreed_late);
    if (late == 0u) {
      break;
    }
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
