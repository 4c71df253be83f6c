// States that need no clear, which would cost a small input half of its time. Each state has two halves: a dispatch
// uses the clean one, and cleans the other for the next.
//
// Word 0 hands out tickets. Its top bit names the clean half, the next 15 count the tiles whose other half is dirty,
// and the low 16 count the workgroups that have asked. The last to ask sets it up for the next dispatch, so this holds
// in whatever order calls are submitted.
const HALF_WORDS = STATE_WORDS * DIGITS;

var<private> ticket: u32;
var<workgroup> shared_ticket: u32;

fn first_state() -> u32 {
  return HEADER_WORDS + (shared_ticket >> 31u) * HALF_WORDS;
}

// Every workgroup calls these three once. The answer to this one arrives while the tile is loaded.
fn request_states(tile: u32) {
  if (thread == 0u) {
    ticket = atomicAdd(&states[0], 1u);
    // This changes nothing, but brings the tile's state into the cache before others wait for it.
    atomicOr(&states[HEADER_WORDS + tile * STATE_STRIDE], 0u);
  }
}

// A barrier must follow before any state is used.
fn open_states() {
  if (thread == 0u) {
    shared_ticket = ticket;
    if ((ticket & 0xffffu) == parameters.tiles - 1u) {
      atomicStore(&states[0], (~ticket & 0x80000000u) | (parameters.tiles << 16u));
    }
  }
}

fn close_states(tile: u32) {
  let first = HEADER_WORDS + (~shared_ticket >> 31u) * HALF_WORDS;
  let dirty = (shared_ticket >> 16u) & 0x7fffu;
  // From the last thread, since the first has the state to post.
  for (var word = THREADS - 1u - thread; tile + word / HALF_WORDS * parameters.tiles < dirty; word += THREADS) {
    let state = tile + word / HALF_WORDS * parameters.tiles;
    atomicStore(&states[first + state * STATE_STRIDE + word % HALF_WORDS], 0u);
  }
}
