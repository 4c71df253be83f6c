// Decoupled look-back with a fallback (Smith, Levien and Owens, "Decoupled Fallback", SPAA 2025), for one value a tile.
// The first WINDOW threads each poll one earlier tile, in the tiles' order.

// The nearest tile of a window that ends the walk through it: (its index + 1) * 2 + whether it is INCLUSIVE. 0 if none.
var<workgroup> nearest_stop: atomic<u32>;
// The same as a plain word, for workgroupUniformLoad.
var<workgroup> agreed_stop: u32;

// One thread calls this, as early as it can.
fn post_total(tile: u32, total: Value) {
  post(tile, 0u, OWN, total);
}

// WebGPU does not promise that an earlier workgroup runs while this one waits, so this one does its work.
fn help(tile: u32) -> Value {
  workgroupBarrier();
  offer_to_total(recompute(tile), THREADS);
  if (thread == 0u) {
    atomicStore(&nearest_stop, 0u);
  }
  workgroupBarrier();
  let total = take_total(THREADS);
  if (thread == 0u) {
    post(tile, 0u, HELPED, total);
  }
  return total;
}

fn prepend(earlier: Value, before: Value) -> Value {
  if (thread > 0u) {
    return before;
  }
  return combine(earlier, before);
}

// Only thread 0 needs the tile's `total`, and only it gets the total of the tiles before this one.
fn look_back(tile: u32, total: Value) -> Value {
  var patience = PATIENCE;
  var before = identity();
  var polled = identity();
  // The tiles from `end` on are in `before`, or in the threads' `polled`.
  // Every round ends the walk, passes a window, or settles a late tile.
  var end = tile;
  while (end > 0u) {
    let polls = thread < WINDOW && end + thread >= WINDOW;
    let reach = end + thread + 1u - WINDOW;
    // Without a value of its own, a variable in a loop has been seen to keep that of the round before.
    var state = State(0u, identity());
    if (polls) {
      state = poll(reach - 1u, 0u, patience);
      if (state.status == 0u || state.status == INCLUSIVE) {
        atomicMax(&nearest_stop, reach * 2u + u32(state.status != 0u));
      }
    }
    workgroupBarrier();
    let nearest = atomicLoad(&nearest_stop);
    if (thread == 0u) {
      agreed_stop = nearest;
    }
    if (state.status == 0u || reach < nearest / 2u) {
      state.value = identity();
    }
    if (MEETS_ONCE) {
      polled = combine(state.value, polled);
    } else {
      offer_to_total(state.value, WINDOW);
    }
    let stop = workgroupUniformLoad(&agreed_stop);
    if (!MEETS_ONCE) {
      before = prepend(take_total(WINDOW), before);
    }
    if (stop == 0u) {
      end -= min(end, WINDOW);
    } else if (stop % 2u == 1u) {
      end = 0u;
    } else {
      end = stop / 2u - 1u;
      patience = 1u;
      before = prepend(help(end), before);
    }
  }
  if (MEETS_ONCE && tile > 0u) {
    workgroupBarrier();
    offer_to_total(polled, WINDOW);
    workgroupBarrier();
    before = prepend(take_total(WINDOW), before);
  }
  if (thread == 0u) {
    post(tile, 0u, INCLUSIVE, combine(before, total));
  }
  close_states(tile);
  return before;
}
