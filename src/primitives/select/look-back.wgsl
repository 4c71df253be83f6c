// Decoupled look-back with a fallback (Smith, Levien and Owens, "Decoupled Fallback", SPAA 2025).
//
// Each tile has one word in `states`, cleared before the dispatch: a status over a 30-bit count. The word only grows,
// by atomicMax, so it does not matter who posts or in which order. Each word has a cache line of its own.
const COUNTED = 1u << 30u; // the count is the tile's own
const INCLUSIVE = 2u << 30u; // the count is the tile's own and that of all before it
const COUNT_BITS = COUNTED - 1u;

// The nearest tile of a window that is not just COUNTED: (its index + 1) * 2 + whether it is INCLUSIVE. 0 if none.
var<workgroup> nearest_stop: atomic<u32>;
var<workgroup> kept_before: atomic<u32>;
var<workgroup> kept_in_late_tile: atomic<u32>;

fn state_index(tile: u32) -> u32 {
  return parameters.header + HEADER_WORDS + tile * STATE_STRIDE;
}

fn post(tile: u32, status: u32, count: u32) {
  atomicMax(&states[state_index(tile)], select(status, INCLUSIVE, tile == 0u) | count);
}

// SILENT makes tiles act as if they were never scheduled, which no device does on request.
fn post_own(tile: u32, status: u32, count: u32) {
  if (SILENT == 0u || tile % max(SILENT, 1u) != 0u) {
    post(tile, status, count);
  }
}

fn poll(tile: u32, patience: u32) -> u32 {
  var state = 0u;
  for (var tries = 0u; tries < patience && state == 0u; tries++) {
    state = atomicLoad(&states[state_index(tile)]);
  }
  return state;
}

// WebGPU does not promise that an earlier workgroup runs while this one waits, so this one does its counting.
fn count_late_tile(tile: u32) {
  atomicAdd(&kept_in_late_tile, recount(tile));
  workgroupBarrier();
  // Thread 0 is also the one that polls this tile next, so it sees the post.
  if (thread == 0u) {
    post(tile, COUNTED, atomicExchange(&kept_in_late_tile, 0u));
    atomicStore(&nearest_stop, 0u);
  }
  workgroupBarrier();
}

// Returns the number kept in the tiles before this one.
fn look_back(tile: u32, kept: u32) -> u32 {
  var patience = PATIENCE;
  // The tiles from `end` on are in the sum. Every round ends the walk, passes a window, or settles a late tile.
  var end = tile;
  while (end > 0u) {
    let polls = thread < min(WINDOW, end);
    let reach = end - thread;
    var state = 0u;
    if (polls) {
      state = poll(reach - 1u, patience);
      if ((state & ~COUNT_BITS) != COUNTED) {
        atomicMax(&nearest_stop, reach * 2u + u32(state != 0u));
      }
    }
    let stop = workgroupUniformLoad(&nearest_stop);
    if (polls && reach >= stop / 2u) {
      atomicAdd(&kept_before, state & COUNT_BITS);
    }
    if (stop == 0u) {
      end -= WINDOW;
    } else if (stop % 2u == 1u) {
      end = 0u;
    } else {
      end = stop / 2u;
      patience = 1u;
      count_late_tile(end - 1u);
    }
  }
  workgroupBarrier();
  let before = atomicLoad(&kept_before);
  if (thread == 0u) {
    post_own(tile, INCLUSIVE, before + kept);
  }
  return before;
}
