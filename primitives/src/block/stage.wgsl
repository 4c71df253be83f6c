// A column of 1- or 2-byte items. WGSL stores nothing smaller than a word, so the kept items are packed in `stage`
// and leave it as whole words. Workgroup memory is too scarce for a whole tile, so the items wait in registers, and
// the tile's output goes through the stage one window at a time.

var<private> column_packs: array<column_Loaded, column_ROUNDS>;

fn column_pack(round: u32) -> u32 {
  return slot_of(column_ROUNDS, round) * LANES + lane;
}

// The loads are on their way during the look-back.
fn column_begin(tile: u32) {
  for (var k = 0u; k < column_ROUNDS; k++) { // unrolled
    column_packs[k] = column_fetch(k, tile * (TILE / column_PACK) + column_pack(k));
  }
}

// Stores the words that a pack completes, from the stage's byte `start` on. Gives the bytes that are left over, and their word.
fn column_append_halves(words: array<u32, column_WORDS>, marks: u32, start: u32) -> vec2u {
  var at = start / 4u;
  // Whether the last kept item, in the low half of `pending`, still waits for the other half of its word.
  var waits = start % 4u != 0u;
  var pending = 0u;
  for (var w = 0u; w < column_WORDS; w++) { // unrolled
    let keeps_low = (marks & (1u << (2u * w))) != 0u;
    let keeps_high = (marks & (2u << (2u * w))) != 0u;
    let earlier = select(pending, words[w], keeps_low);
    let word = select((earlier & 0xffffu) | (words[w] & 0xffff0000u), (pending & 0xffffu) | (words[w] << 16u), waits & keeps_low);
    if ((waits & keeps_low) | ((waits | keeps_low) & keeps_high)) {
      atomicStore(&stage[staged_at(at)], word);
      at++;
    }
    pending = select(earlier, words[w] >> 16u, keeps_high);
    waits = waits != (keeps_low != keeps_high);
  }
  return vec2u(select(0u, pending & 0xffffu, waits), at);
}

// The same for bytes, but a word is stored by the pack that has the byte after it, which keeps all shifts below 32.
fn column_append_bytes(words: array<u32, column_WORDS>, marks: u32, start: u32) -> vec2u {
  // The bit at which the latest byte starts. `pending` gathers the bytes of its word.
  var at = 8u * start - 8u;
  var pending = 0u;
  for (var w = 0u; w < column_WORDS; w++) { // unrolled
    var squeezed = 0u;
    for (var j = 0u; j < BYTES_IN_WORD; j++) { // unrolled
      squeezed = select(squeezed, (squeezed << 8u) | ((words[w] >> (24u - 8u * j)) & 255u), (marks & ((8u >> j) << (4u * w))) != 0u);
    }
    let next = at + 8u * countOneBits(marks & (15u << (4u * w)));
    let moves_on = ((next ^ at) & 32u) != 0u;
    pending += squeezed * (256u << at);
    if (moves_on) {
      atomicStore(&stage[staged_at(at / 32u)], pending);
    }
    pending = select(pending, squeezed >> (~at & 24u), moves_on);
    at = next;
  }
  return vec2u(pending, at / 32u);
}

// Writes a window's first `words` to the output's from `first` on.
fn column_drain(first: u32, words: u32) {
  // With this bound, Dawn sees that no index needs a check.
  let own = min(thread, THREADS - 1u);
  for (var k = 0u; k < STAGE_WORDS; k++) { // unrolled
    if (k * THREADS + own >= words) {
      return;
    }
    column_store(first + own + k * THREADS, atomicLoad(&stage[own + own / 32u + (STAGE_MARGIN + k * THREADS) / 32u * 33u]));
  }
}

// The words at the two ends of the tile's bytes are shared with its neighbours. They lie in a window, or next to it.
fn column_merge_ends(first: u32, begin: u32, end: u32) {
  let edge = select(begin, end, thread == 1u) / 4u;
  if (thread < 2u && edge + 1u - first < STAGE_WINDOW + 2u) {
    let mask = pb_low_bits(min(end - edge * 4u, 4u) * 8u) & (0xffffffffu << ((begin - min(begin, edge * 4u)) * 8u));
    if (mask != 0xffffffffu) {
      column_merge(edge, mask, atomicLoad(&stage[staged_at(STAGE_MARGIN + edge - first)]));
    }
  }
}

// One pack stores each word. After a barrier, others with bytes in it OR them in.
fn column_finish(tile: u32, position: u32, kept: u32) {
  let begin = column_address(position);
  let end = begin + kept * column_SIZE;
  var places: array<Rank, column_ROUNDS>;
  for (var k = 0u; k < column_ROUNDS; k++) { // unrolled
    places[k] = rank_at(column_SIDE, place_of(column_pack(k) * column_PACK));
  }
  for (var done = 0u; done * 4u < kept * column_SIZE; done += STAGE_WINDOW) {
    // Another window, or another column, may still be leaving the stage.
    workgroupBarrier();
    // Windows start with whole words of the output.
    let first = (begin + 3u) / 4u + done;
    var left_over: array<vec2u, column_ROUNDS>;
    for (var k = 0u; k < column_ROUNDS; k++) { // unrolled
      let start = begin + places[k].before * column_SIZE + 4u * (STAGE_MARGIN - first);
      left_over[k] = vec2u();
      let has_items = (places[k].marks << (32u - column_PACK)) != 0u;
      // Only packs that can touch the window, or the word on either side.
      if (has_items & (start - STAGE_REACHED < 4u * (STAGE_MARGIN + STAGE_WINDOW + 1u) - STAGE_REACHED)) {
        let words = column_words(column_packs[k], tile * (TILE / column_PACK) + column_pack(k), places[k].marks);
        if (column_SIZE == 1u) {
          left_over[k] = column_append_bytes(words, places[k].marks, start);
        } else {
          left_over[k] = column_append_halves(words, places[k].marks, start);
        }
      }
    }
    // No pack stores the last word.
    let last = (end - column_SIZE % 2u) / 4u + STAGE_MARGIN - first;
    if (thread == 0u && last < STAGE_MARGIN + STAGE_WINDOW + 1u) {
      atomicStore(&stage[staged_at(last)], 0u);
    }
    workgroupBarrier();
    for (var k = 0u; k < column_ROUNDS; k++) { // unrolled
      if (left_over[k].x != 0u) {
        atomicOr(&stage[staged_at(left_over[k].y)], left_over[k].x);
      }
    }
    workgroupBarrier();
    column_drain(first, max(end / 4u, first) - first);
    column_merge_ends(first, begin, end);
  }
}
