// What tiles tell each other. WGSL's atomics are relaxed and one word wide, so a state is STATE_WORDS words that each
// have a status over 30 bits of the value, and it is believed only when they agree on the status. The words start at
// zero and only grow, by atomicMax, so the order of posts does not matter.
//
// A tile's own total and a helper's may round differently. They have different statuses, so their words never mix.
const HELPED = 1u << 30u; // the tile's total, as a later tile worked it out
const OWN = 2u << 30u; // the tile's total
const INCLUSIVE = 3u << 30u; // the total of the tile and all before it
const VALUE_BITS = HELPED - 1u;

struct State {
  // 0 if the tile has said nothing yet.
  status: u32,
  value: Value,
}

fn state_index(tile: u32, digit: u32) -> u32 {
  return first_state() + tile * STATE_STRIDE + digit * STATE_WORDS;
}

fn post(tile: u32, digit: u32, status: u32, value: Value) {
  // SILENT makes tiles act as if they were never scheduled, which no device does on request.
  if (SILENT > 0u && status != HELPED && tile % max(SILENT, 1u) == 0u) {
    return;
  }
  let at = state_index(tile, digit);
  let words = encode_state(value);
  for (var w = 0u; w < STATE_WORDS; w++) { // unrolled
    atomicMax(&states[at + w], status | words[w]);
  }
}

fn poll(tile: u32, digit: u32, patience: u32) -> State {
  let at = state_index(tile, digit);
  var words: array<u32, STATE_WORDS>;
  if (STATE_WORDS == 1u) {
    words[0] = 0u;
    for (var tries = 0u; tries < patience && words[0] == 0u; tries++) {
      words[0] = atomicLoad(&states[at]);
    }
    return State(words[0] & ~VALUE_BITS, decode_state(words));
  }
  var status = 0u;
  for (var tries = 0u; tries < patience && status == 0u; tries++) {
    var differing = 0u;
    for (var w = 0u; w < STATE_WORDS; w++) { // unrolled
      words[w] = atomicLoad(&states[at + w]);
      differing |= words[w] ^ words[0];
    }
    status = select(0u, words[0] & ~VALUE_BITS, differing <= VALUE_BITS);
  }
  return State(status, decode_state(words));
}

// One look, without waiting.
fn peek(tile: u32, digit: u32) -> State {
  let at = state_index(tile, digit);
  var words: array<u32, STATE_WORDS>;
  var differing = 0u;
  for (var w = 0u; w < STATE_WORDS; w++) { // unrolled
    words[w] = atomicLoad(&states[at + w]);
    differing |= words[w] ^ words[0];
  }
  return State(select(0u, words[0] & ~VALUE_BITS, differing <= VALUE_BITS), decode_state(words));
}
