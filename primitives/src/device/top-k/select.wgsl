// A radix select. It finds a bound that at least `parameters.k` and at most `parameters.room` entries of a row reach,
// from its highest digit down. Each dispatch takes a digit from the counts of the one before, and counts the next digit
// of the entries that share all so far. The last dispatch collects the entries that reach the bound, in any order.

// A row's state has three sets of counts, which are read, added to and cleared in turn, two cuts, and the number of
// entries that are collected. A cut is the bound, and the numbers of entries above its digits and from it on.
const CUT = WORDS + 2u;

var<workgroup> counts: array<atomic<u32>, BINS>;
var<workgroup> thread_sums: array<u32, THREADS>;
var<workgroup> sixteens: array<atomic<u32>, THREADS / 16u>;
var<workgroup> cut: array<u32, CUT>;
var<workgroup> first_place: u32;

// A digit is given as its lowest bit in the entry, times 32, plus its width. It lies within one word.
fn digit_mask(digit: u32, w: u32) -> u32 {
  return select(0u, pb_low_bits(digit % 32u) << (digit / 32u % 32u), w == digit / 1024u);
}

// Adds the digit that the last dispatch counted to the cut, unless few enough entries reach that already.
fn narrow(state: u32) {
  let last_counts = state + (parameters.turn + 2u) % 3u * BINS;
  for (var k = 0u; k < SHARE; k++) { // unrolled
    atomicStore(&counts[k * THREADS + thread], atomicLoad(&states[last_counts + k * THREADS + thread]));
  }
  if (thread < CUT) {
    cut[thread] = atomicLoad(&states[state + 3u * BINS + (parameters.turn + 1u) % 2u * CUT + thread]);
  }
  workgroupBarrier();
  var above = cut[WORDS];
  let is_open = (parameters.turn == 1u) | (cut[WORDS + 1u] > parameters.room);
  var sum = 0u;
  for (var k = 0u; k < SHARE; k++) {
    sum += atomicLoad(&counts[thread * SHARE + k]);
  }
  thread_sums[thread] = sum;
  atomicAdd(&sixteens[thread / 16u], sum);
  workgroupBarrier();
  if (is_open) {
    for (var k = 0u; k < THREADS / 16u; k++) {
      above += select(0u, atomicLoad(&sixteens[k]), k > thread / 16u);
    }
    for (var k = 0u; k < 16u; k++) {
      above += select(0u, thread_sums[(thread & ~15u) + k], k > (thread & 15u));
    }
    for (var k = 0u; k < SHARE; k++) {
      let bin = thread * SHARE + SHARE - 1u - k;
      let reach = above + atomicExchange(&counts[bin], 0u);
      // A row of fewer than k items ends in bin 0.
      if (above < parameters.k && (reach >= parameters.k || bin == 0u)) {
        cut[parameters.last_digit / 1024u] |= bin << (parameters.last_digit / 32u % 32u);
        cut[WORDS] = above;
        cut[WORDS + 1u] = reach;
      }
      above = reach;
    }
  }
  workgroupBarrier();
}

fn count_digits(row: u32, begin: u32, end: u32, bound: Slot) {
  // Equal digits in a row are added at once, so that equal keys do not queue for one count.
  var bin = 0u;
  var count = 0u;
  for (var tile = begin; tile < end; tile += THREADS * ITEMS) {
    var loaded: array<Slot, ITEMS>;
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      loaded[k] = entry_at(row, tile + k * THREADS + thread, tile + k * THREADS + thread < end);
    }
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      var bits = 0u;
      var differing = u32(loaded[k][0] == 0u);
      for (var w = 0u; w < WORDS; w++) { // unrolled
        let mask = digit_mask(parameters.digit, w);
        bits |= loaded[k][w] & mask;
        differing |= (loaded[k][w] ^ bound[w]) & select(~(mask | (mask - 1u)), ~0u, w > parameters.digit / 1024u);
      }
      let own = bits >> (parameters.digit / 32u % 32u);
      if (differing == 0u && own != bin) {
        atomicAdd(&counts[bin], count);
        bin = own;
        count = 0u;
      }
      count += u32(differing == 0u);
    }
  }
  if (count > 0u) {
    atomicAdd(&counts[bin], count);
  }
}

fn collect(row: u32, begin: u32, end: u32, bound: Slot, cursor: u32) {
  for (var tile = begin; tile < end; tile += THREADS * ITEMS) {
    var loaded: array<Slot, ITEMS>;
    var marks = 0u;
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      loaded[k] = entry_at(row, tile + k * THREADS + thread, tile + k * THREADS + thread < end);
      marks |= u32((loaded[k][0] != 0u) & !slot_precedes(true, bound, loaded[k])) << k;
    }
    var place = 0u;
    if (marks != 0u) {
      place = atomicAdd(&in_tile, countOneBits(marks));
    }
    workgroupBarrier();
    if (thread == 0u) {
      let count = atomicExchange(&in_tile, 0u);
      if (count > 0u) {
        first_place = row * parameters.room + atomicAdd(&states[cursor], count);
      }
    }
    workgroupBarrier();
    place += first_place;
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      if ((marks & (1u << k)) != 0u) {
        put(place, loaded[k]);
        place++;
      }
    }
  }
}

var<workgroup> in_tile: atomic<u32>;

fn work(workgroup: u32) {
  open_rows();
  let row = (parameters.first_workgroup + workgroup) / parameters.pieces;
  let piece = (parameters.first_workgroup + workgroup) % parameters.pieces;
  let begin = piece * parameters.share;
  let end = min(begin + parameters.share, parameters.length);
  let state = row * STATE;
  narrow(state);
  var bound: Slot;
  for (var w = 0u; w < WORDS; w++) { // unrolled
    bound[w] = cut[w];
  }
  let reach = cut[WORDS + 1u];

  if (COLLECTS) {
    collect(row, begin, end, bound, state + STATE - 1u);
    for (var place = reach + piece * THREADS + thread; place < parameters.room; place += parameters.pieces * THREADS) {
      put(row * parameters.room + place, Slot());
    }
  } else {
    let is_open = (parameters.turn == 0u) | (reach > parameters.room);
    if (is_open) {
      count_digits(row, begin, end, bound);
    }
    if (piece == 0u && thread < CUT) {
      atomicStore(&states[state + 3u * BINS + parameters.turn % 2u * CUT + thread], cut[thread]);
    }
    workgroupBarrier();
    for (var k = 0u; k < SHARE; k++) {
      let bin = k * THREADS + thread;
      let count = atomicLoad(&counts[bin]);
      if (is_open && count > 0u) {
        atomicAdd(&states[state + parameters.turn % 3u * BINS + bin], count);
      }
      if (piece == 0u) {
        atomicStore(&states[state + (parameters.turn + 1u) % 3u * BINS + bin], 0u);
      }
    }
  }
}
