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
    var tries = 0u;
    while (end > 0u && tries < patience) {
      // The loads overlap. Their states count up to the first that is missing or inclusive.
      var seen: array<State, WINDOW>;
      for (var k = 0u; k < WINDOW; k++) { // unrolled
        seen[k] = peek(end - min(end, k + 1u), thread);
      }
      tries = select(0u, tries + 1u, seen[0].status == 0u);
      var goes_on = true;
      for (var k = 0u; k < WINDOW; k++) { // unrolled
        goes_on &= (seen[k].status != 0u) & (end > 0u);
        if (goes_on) {
          before = combine(seen[k].value, before);
          end = select(end - 1u, 0u, seen[k].status == INCLUSIVE);
        }
      }
    }
    if (end > 0u) {
      atomicMax(&nearest_stop, end);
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
