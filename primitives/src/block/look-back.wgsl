// Decoupled look-back with a fallback (Smith, Levien and Owens, "Decoupled Fallback", SPAA 2025), for one value a tile.
// The first WINDOW threads each poll one earlier tile, in the tiles' order. The first SUMMERS total what they found, or a late
// tile, in the same code, since a cold kernel waits for each kilobyte.

// The nearest tile of a window that ends the walk through it: (its index + 1) * 2 + whether it is INCLUSIVE. 0 if none.
var<workgroup> nearest_stop: atomic<u32>;
// The same as a plain word, for workgroupUniformLoad.
var<workgroup> agreed_stop: u32;

// One thread calls these two, the first as early as it can.
fn post_total(tile: u32, total: Value) {
  post(tile, 0u, OWN, total);
}

fn post_inclusive(tile: u32, before: Value, total: Value) {
  post(tile, 0u, INCLUSIVE, combine(before, total));
}

// WebGPU does not promise that an earlier workgroup runs while this one waits, so this one does its work.
fn share_of_late(tile: u32) -> Value {
  const SHARE = (TILE + SUMMERS - 1u) / SUMMERS;
  return recompute(tile * TILE + min(thread * SHARE, TILE), tile * TILE + min((thread + 1u) * SHARE, TILE));
}

// What a thread adds to a round through the window before the tile `end`.
fn share_of_window(end: u32, patience: u32) -> Value {
  let reach = end + thread + 1u - WINDOW;
  // Without a value of its own, a variable in a loop has been seen to keep that of the round before.
  var state = State(0u, identity());
  if (thread < WINDOW && end + thread >= WINDOW) {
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
  return state.value;
}

// Only thread 0 gets it.
fn total_before(tile: u32) -> Value {
  var patience = PATIENCE;
  var before = identity();
  // The tiles from `end` on are in `before`: in that of thread 0, or if DEFERRED in those of all threads.
  // Every round ends the walk, passes a window, finds a late tile, or totals it.
  var end = tile;
  var is_late = false;
  while (end > 0u) {
    var found: Value;
    if (is_late) {
      found = share_of_late(end - 1u);
      atomicStore(&nearest_stop, 0u);
      workgroupBarrier();
    } else {
      found = share_of_window(end, patience);
    }
    if (!DEFERRED) {
      offer_to_total(found, SUMMERS);
    }
    let stop = workgroupUniformLoad(&agreed_stop);
    if (!DEFERRED) {
      found = take_total(SUMMERS);
      if (is_late && thread == 0u) {
        post(end - 1u, 0u, HELPED, found);
      }
    }
    before = combine(found, before);
    if (is_late) {
      end--;
      is_late = false;
    } else if (stop == 0u) {
      end -= min(end, WINDOW);
    } else {
      is_late = stop % 2u == 0u;
      end = select(0u, stop / 2u, is_late);
      patience = 1u;
    }
  }
  if (DEFERRED && tile > 0u) {
    offer_to_total(before, SUMMERS);
    workgroupBarrier();
    before = take_total(SUMMERS);
  }
  return before;
}
