// States that were cleared before the dispatch. Before them lies a header, for what the dispatch before left.

fn first_state() -> u32 {
  return parameters.header + HEADER_WORDS;
}

fn header_word(word: u32) -> u32 {
  return atomicLoad(&states[parameters.header + word]);
}

fn leave_header_word(word: u32, bits: u32) {
  atomicStore(&states[first_state() + parameters.tiles * STATE_STRIDE + word], bits);
}

fn request_states(tile: u32) {}

fn open_states() {}

fn close_states(tile: u32) {}
