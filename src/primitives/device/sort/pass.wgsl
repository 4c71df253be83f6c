// One pass of Onesweep (Adinets and Merrill, 2022): a workgroup orders a tile by one digit, looks back to learn where
// each digit's items go, and writes them there.
//
// Where ranks are only guessed, the tile proves that its order is stable. If it is not, the tile is done again with
// sure ranks. The counts are the same, so that writes the very positions that the guess wrote.

// For each digit: what turns a place into a position of the output, and its first place and its end, in 16 bits each.
var<workgroup> offsets: array<atomic<u32>, RADIX>;
var<workgroup> runs: array<u32, RADIX>;
// Whether one digit has a great share of all keys.
var<workgroup> skew: atomic<u32>;

// The digits of this thread's places, four to a word.
var<private> sorted_digits: array<u32, (WINDOWS * ROUNDS + 3u) / 4u>;

fn sorted_digit(window: u32, round: u32) -> u32 {
  let k = window * ROUNDS + round;
  return (sorted_digits[k / 4u] >> (k % 4u * 8u)) & 255u;
}

fn run_of(digit: u32) -> vec2u {
  return vec2u(runs[digit] & 0xffffu, runs[digit] >> 16u);
}

// The number of this thread's digit in another, whole tile. `offsets` is not in use yet.
fn recompute(tile: u32) -> u32 {
  if (thread < RADIX) {
    atomicStore(&offsets[thread], 0u);
  }
  workgroupBarrier();
  for (var item = tile * TILE + thread; item < (tile + 1u) * TILE; item += THREADS) {
    atomicAdd(&offsets[digit_of(keys_load(item, true))], 1u);
  }
  workgroupBarrier();
  return atomicLoad(&offsets[thread % RADIX]);
}

struct Destination {
  on_stage: u32,
  place: u32,
  digit: u32,
  position: u32,
  // An output of several chunks takes a dispatch for each. This one has `parameters.room` positions.
  is_written: bool,
}

fn destination(window: u32, round: u32, digit: u32) -> Destination {
  let place = place_of(window, round);
  let position = atomicLoad(&offsets[digit]) + place;
  let is_written = (place < in_tile) & (!CLIPS | (position < parameters.room));
  return Destination(round * THREADS + thread, place, digit, position, is_written);
}

fn write_keys(window: u32) {
  for (var r = 0u; r < ROUNDS; r++) { // unrolled
    let k = window * ROUNDS + r;
    let to = destination(window, r, digit_of(keys_sorted[r]));
    sorted_digits[k / 4u] = select(sorted_digits[k / 4u], 0u, k % 4u == 0u) | (to.digit << (k % 4u * 8u));
    if (to.is_written) {
      keys_write(keys_sorted[r], to);
    }
  }
}

fn stage_indices(window: u32) {
  workgroupBarrier();
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    put_at(places[k], window, item_in_tile(k));
  }
  workgroupBarrier();
}

// A large value is not staged. Its index says where it comes from.
fn move_large_values(tile: u32, window: u32) {
  for (var r = 0u; r < ROUNDS; r++) { // unrolled
    let to = destination(window, r, sorted_digit(window, r));
    if (to.is_written) {
      move_large_value(tile * TILE + atomicLoad(&stage[to.on_stage]), to.position);
    }
  }
}

// Thread d fills in digit d. `all_before` counts the lesser digits in all tiles, and `start` in this one.
fn find_offsets(tile: u32, all_before: u32, start: u32, total: u32) {
  let before = look_back(tile, total);
  if (thread < RADIX) {
    let earlier = carried_count(thread) + before;
    if (tile == last_tile()) {
      leave_count(thread, earlier + total);
    }
    atomicStore(&offsets[thread], select(start, all_before, HAS_BINS) + earlier - start - parameters.skipped);
    runs[thread] = start | ((start + total) << 16u);
  }
}

fn sort_tile(tile: u32, guesses: bool, is_first_try: bool) {
  keys_get(tile);
  var all_before = 0u;
  if (is_first_try & HAS_BINS) {
    let in_all = select(0u, count_in_all(thread % RADIX), thread < RADIX);
    if (BALLOTS && in_all > parameters.count / 4u) {
      atomicStore(&skew, 1u);
    }
    all_before = sum_before_digit(in_all);
  }
  if (!guesses) {
    find_ranks();
  } else if (BALLOTS && uniform_skew() != 0u) {
    guess_ranks(true);
  } else {
    guess_ranks(false);
  }
  if (is_first_try) {
    open_states();
  }
  workgroupBarrier();
  let total = count_of_digit();
  if (is_first_try) {
    post_total(tile, total);
  }
  let start = sum_before_digit(total);
  find_places(start);

  for (var window = 0u; window < WINDOWS; window++) { // unrolled
    keys_put(window, 0u);
    if (window == 0u && is_first_try) {
      find_offsets(tile, all_before, start, total);
    }
    keys_exchange(window);
    if (window == WINDOWS - 1u) {
      values_begin(tile);
    }
    if (guesses & PROVES_BY_KEYS) {
      prove_by_keys(window);
    }
    write_keys(window);
  }
  if (LARGE_VALUES | (guesses & !PROVES_BY_KEYS)) {
    for (var window = 0u; window < WINDOWS; window++) { // unrolled
      stage_indices(window);
      if (guesses) {
        prove_by_indices(window);
      }
      if (LARGE_VALUES) {
        move_large_values(tile, window);
      }
    }
  }
  values_finish();
}

fn work(tile: u32) {
  let count = count_uniformly(thread);
  if (LIMITED && tile * TILE >= count) {
    skip_tile(tile);
    return;
  }
  request_states(tile);
  in_tile = min(count - tile * TILE, TILE);
  sort_tile(tile, GUESSES, true);
  if (GUESSES) {
    let found = uniform_findings();
    if (!is_proved(found)) {
      for (var word = thread; word < RANKING_WORDS; word += THREADS) {
        atomicStore(&stage[word], 0u);
      }
      workgroupBarrier();
      storageBarrier();
      // These add 0, but keep a compiler from holding what the first try worked out in registers until here.
      thread += found / 8u;
      in_tile += found / 8u;
      sort_tile(tile + found / 8u, false, false);
    }
  }
}
