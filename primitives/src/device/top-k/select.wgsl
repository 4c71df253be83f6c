// A radix select. From the highest digit down, it finds a bound that at least `parameters.k` and at most
// `parameters.room` entries of a row reach, and then it collects those, in any order.
//
// A workgroup that has a row ALONE does all that. Otherwise each dispatch takes a digit from the counts of the one
// before and counts the next digit, and the last one COLLECTS. A row's state then has three sets of counts, which are
// read, added to and cleared in turn, two cuts, and the number of entries that are collected.

// A cut is the bound so far, the number of entries whose digits so far are higher, and the number that reach the bound.
const CUT = WORDS + 2u;

var<workgroup> cut: array<u32, CUT>;
var<workgroup> counts: array<atomic<u32>, BINS>;
var<workgroup> thread_sums: array<u32, THREADS>;
var<workgroup> sixteens: array<atomic<u32>, THREADS / 16u>;
var<workgroup> collected: atomic<u32>;
var<workgroup> first_place: u32;

fn bound_of_cut() -> Slot {
  var bound: Slot;
  for (var w = 0u; w < WORDS; w++) { // unrolled
    bound[w] = cut[w];
  }
  return bound;
}

// The lowest bit of the digit that ends below the bit `top` of an entry. A digit lies within one word.
fn bottom_of(top: u32) -> u32 {
  return max(max(top, DIGIT_BITS) - DIGIT_BITS, (top - 1u) & ~31u);
}

// Counts the digits of the entries that have all the higher ones of the bound.
fn count_digits(row: u32, begin: u32, end: u32, top: u32) {
  let bound = bound_of_cut();
  let bottom = bottom_of(top);
  // Equal digits in a row are added at once, so that equal keys do not queue for one count.
  var bin = 0u;
  var count = 0u;
  for (var first = begin + thread; first < end; first += THREADS * ITEMS) {
    let loaded = entries_at(row, first, end);
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      var word = 0u;
      var differing = u32(loaded[k][0] == 0u);
      for (var w = 0u; w < WORDS; w++) { // unrolled
        word = select(word, loaded[k][w], w == bottom / 32u);
        differing |= (loaded[k][w] ^ bound[w]) & ~pb_low_bits(top - min(top, 32u * w));
      }
      let digit = (word >> (bottom % 32u)) & pb_low_bits(top - bottom);
      if (differing == 0u && digit != bin) {
        atomicAdd(&counts[bin], count);
        bin = digit;
        count = 0u;
      }
      count += u32(differing == 0u);
    }
  }
  if (count > 0u) {
    atomicAdd(&counts[bin], count);
  }
  workgroupBarrier();
}

// Adds the digit of the k-th entry to the cut, and clears the counts. Says whether too many entries still reach it.
fn choose_digit(top: u32) -> bool {
  var above = cut[WORDS];
  var sum = 0u;
  for (var k = 0u; k < SHARE; k++) {
    sum += atomicLoad(&counts[thread * SHARE + k]);
  }
  thread_sums[thread] = sum;
  if (sum > 0u) {
    atomicAdd(&sixteens[thread / 16u], sum);
  }
  workgroupBarrier();
  if (sum > 0u || thread == 0u) {
    for (var k = 0u; k < THREADS / 16u; k++) {
      above += select(0u, atomicLoad(&sixteens[k]), k > thread / 16u);
    }
    for (var k = 0u; k < 16u; k++) {
      above += select(0u, thread_sums[(thread & ~15u) + k], k > (thread & 15u));
    }
    for (var k = 0u; k < SHARE; k++) {
      let bin = thread * SHARE + SHARE - 1u - k;
      let reach = above + atomicLoad(&counts[bin]);
      atomicStore(&counts[bin], 0u);
      // A row of fewer than k items ends in bin 0.
      if (above < parameters.k && (reach >= parameters.k || bin == 0u)) {
        cut[bottom_of(top) / 32u] |= bin << (bottom_of(top) % 32u);
        cut[WORDS] = above;
        cut[WORDS + 1u] = reach;
      }
      above = reach;
    }
  }
  let reach = workgroupUniformLoad(&cut[WORDS + 1u]);
  atomicStore(&sixteens[thread / 16u], 0u);
  return reach > parameters.room;
}

fn collect(row: u32, begin: u32, end: u32) {
  let bound = bound_of_cut();
  for (var tile = begin; tile < end; tile += THREADS * ITEMS) {
    let loaded = entries_at(row, tile + thread, end);
    var marks = 0u;
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      marks |= u32(reaches(loaded[k], bound)) << k;
    }
    var place = row * parameters.room;
    if (marks != 0u) {
      place += atomicAdd(&collected, countOneBits(marks));
    }
    if (!ALONE) {
      workgroupBarrier();
      if (thread == 0u && atomicLoad(&collected) > 0u) {
        first_place = atomicAdd(&states[(row + 1u) * STATE - 1u], atomicExchange(&collected, 0u));
      }
      workgroupBarrier();
      place += first_place;
    }
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      if ((marks & (1u << k)) != 0u) {
        put(place, loaded[k]);
        place++;
      }
    }
  }
}

// Goes on from the last dispatch. Says whether another digit is needed.
fn resume(state: u32) -> bool {
  for (var k = 0u; k < SHARE; k++) { // unrolled
    let bin = k * THREADS + thread;
    atomicStore(&counts[bin], atomicLoad(&states[state + (parameters.turn + 2u) % 3u * BINS + bin]));
  }
  if (thread < CUT) {
    cut[thread] = atomicLoad(&states[state + 3u * BINS + (parameters.turn + 1u) % 2u * CUT + thread]);
  }
  var is_open = (workgroupUniformLoad(&cut[WORDS + 1u]) > parameters.room) | (parameters.turn == 1u);
  if (is_open) {
    is_open = choose_digit(parameters.last_top);
  }
  return is_open;
}

fn work(workgroup: u32) {
  open_rows();
  let row = (parameters.first_workgroup + workgroup) / parameters.pieces;
  let piece = (parameters.first_workgroup + workgroup) % parameters.pieces;
  let begin = piece * parameters.share;
  let end = min(begin + parameters.share, parameters.length);
  let state = row * STATE;
  var is_open = true;
  if (ALONE) {
    var top = parameters.top;
    while (is_open && top > 0u) {
      count_digits(row, begin, end, top);
      is_open = choose_digit(top);
      top = select(bottom_of(top), parameters.index_top, bottom_of(top) == 32u);
    }
  } else if (parameters.turn > 0u) {
    is_open = resume(state);
  }

  if (COLLECTS) {
    collect(row, begin, end);
    let unused = cut[WORDS + 1u] + piece * THREADS + thread;
    for (var place = unused; place < parameters.room; place += parameters.pieces * THREADS) {
      put(row * parameters.room + place, Slot());
    }
  } else {
    if (piece == 0u && thread < CUT) {
      atomicStore(&states[state + 3u * BINS + parameters.turn % 2u * CUT + thread], cut[thread]);
    }
    if (is_open) {
      count_digits(row, begin, end, parameters.top);
      for (var bin = thread; bin < BINS; bin += THREADS) {
        let count = atomicLoad(&counts[bin]);
        if (count > 0u) {
          atomicAdd(&states[state + parameters.turn % 3u * BINS + bin], count);
        }
        if (piece == 0u) {
          atomicStore(&states[state + (parameters.turn + 1u) % 3u * BINS + bin], 0u);
        }
      }
    }
  }
}
