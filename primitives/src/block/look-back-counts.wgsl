// The look-back of look-back.wgsl, for counts. Their order does not matter, so they are summed in workgroup memory,
// and the walk leaves the registers to the items that wait for it.

// The nearest tile of a window that ends the walk through it: (its index + 1) * 2 + whether it is INCLUSIVE. 0 if none.
var<workgroup> nearest_stop: atomic<u32>;
var<workgroup> count_before: atomic<u32>;
var<workgroup> late_count: atomic<u32>;

fn post_total(tile: u32, total: u32) {
  post(tile, 0u, OWN, total);
}

fn help(tile: u32) {
  atomicAdd(&late_count, recompute(tile));
  workgroupBarrier();
  // Thread 0 is also the one that polls this tile next, so it sees the post.
  if (thread == 0u) {
    post(tile, 0u, HELPED, atomicExchange(&late_count, 0u));
    atomicStore(&nearest_stop, 0u);
  }
  workgroupBarrier();
}

fn look_back(tile: u32, total: u32) -> u32 {
  var patience = PATIENCE;
  var end = tile;
  while (end > 0u) {
    let polls = thread < min(WINDOW, end);
    let reach = end - thread;
    var count = 0u;
    if (polls) {
      let state = poll(reach - 1u, 0u, patience);
      count = state.value;
      if (state.status == 0u || state.status == INCLUSIVE) {
        atomicMax(&nearest_stop, reach * 2u + u32(state.status != 0u));
      }
    }
    let stop = uniform_nearest_stop();
    if (polls && reach >= stop / 2u) {
      atomicAdd(&count_before, count);
    }
    if (stop == 0u) {
      end -= min(end, WINDOW);
    } else if (stop % 2u == 1u) {
      end = 0u;
    } else {
      end = stop / 2u;
      patience = 1u;
      help(end - 1u);
    }
  }
  workgroupBarrier();
  let before = atomicLoad(&count_before);
  if (thread == 0u) {
    post(tile, 0u, INCLUSIVE, before + total);
  }
  close_states(tile);
  return before;
}
