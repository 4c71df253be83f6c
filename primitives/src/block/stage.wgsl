// A column of 1- or 2-byte items. WGSL stores nothing smaller than a word, so the kept items are packed in `stage`
// and leave it as whole words. Workgroup memory is too scarce for a whole tile, so the items wait in registers, and
// the tile's output goes through the stage one window at a time.

const column_BITS = column_SIZE * 8u;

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

// The kept items of a word, moved together at its low end.
fn column_squeeze(word: u32, keep: u32) -> u32 {
  var squeezed = 0u;
  for (var j = 0u; j < column_PER_WORD; j++) { // unrolled
    const item = column_PER_WORD - 1u - j;
    let bits = (word >> (item * column_BITS)) & ((1u << column_BITS) - 1u);
    squeezed = select(squeezed, (squeezed << column_BITS) | bits, (keep & (1u << item)) != 0u);
  }
  return squeezed;
}

// Stores the words that a pack moves on from, if it touches the window. `origin` is the bit of the stage at which the
// tile's output would start. Returns the bytes that are left over, and the word that they belong in.
fn column_append(loaded: column_Loaded, tile: u32, pack: u32, origin: u32) -> vec2u {
  let place = rank_at(column_SIDE, place_of(pack * column_PACK));
  // The bit at which the latest byte starts.
  var at = origin + place.before * column_BITS - 8u;
  // A pack that starts before the margin has wrapped around.
  if (at >= (STAGE_MARGIN + STAGE_WINDOW) * 32u) {
    return vec2u();
  }
  let words = column_words(loaded, tile * (TILE / column_PACK) + pack, place.marks);
  // `pending` gathers the bytes for the word that bit `at` lies in.
  var pending = 0u;
  for (var w = 0u; w < column_WORDS; w++) { // unrolled
    let keep = place.marks & (((1u << column_PER_WORD) - 1u) << (w * column_PER_WORD));
    let squeezed = column_squeeze(words[w], place.marks >> (w * column_PER_WORD));
    let next = at + countOneBits(keep) * column_BITS;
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

// Writes the window that starts at the output's word `first`, as far as it lies between the bytes `begin` and `end`.
fn column_drain(first: u32, begin: u32, end: u32) {
  let first_whole = (begin + 3u) / 4u;
  for (var k = 0u; k < STAGE_WORDS; k++) { // unrolled
    let word = first + k * THREADS + thread;
    let bits = atomicLoad(&stage[staged_at(STAGE_MARGIN + k * THREADS + thread)]);
    if (word < end / 4u && (k > 0u || word >= first_whole)) {
      column_store(word, bits);
    }
  }
  // The words at the two ends are shared with the neighbouring tiles.
  let edge = select(begin, end, thread == 1u) / 4u;
  if (thread < 2u && edge - first < STAGE_WINDOW) {
    let mask = pb_low_bits(min(end - edge * 4u, 4u) * 8u) & ~pb_low_bits((begin - min(begin, edge * 4u)) * 8u);
    if (mask != 0xffffffffu) {
      column_merge(edge, mask, atomicLoad(&stage[staged_at(STAGE_MARGIN + edge - first)]));
    }
  }
}

// Each word is stored by the thread that has the byte after it. After a barrier, others with bytes in it OR them in.
fn column_finish(tile: u32, position: u32, kept: u32) {
  let begin = column_address(position);
  let end = begin + kept * column_SIZE;
  for (var done = 0u; done * 4u < kept * column_SIZE + 3u; done += STAGE_WINDOW) {
    // Another window, or another column, may still be leaving the stage.
    workgroupBarrier();
    let first = begin / 4u + done;
    var left_over: array<vec2u, column_ROUNDS>;
    for (var k = 0u; k < column_ROUNDS; k++) { // unrolled
      left_over[k] = column_append(column_packs[k], tile, column_pack(k), (STAGE_MARGIN - done) * 32u + begin % 4u * 8u);
    }
    // No byte follows the last word.
    if (thread == 0u && (end - 1u) / 4u - first < STAGE_WINDOW) {
      atomicStore(&stage[staged_at(STAGE_MARGIN + (end - 1u) / 4u - first)], 0u);
    }
    workgroupBarrier();
    for (var k = 0u; k < column_ROUNDS; k++) { // unrolled
      if (left_over[k].x != 0u) {
        atomicOr(&stage[staged_at(left_over[k].y)], left_over[k].x);
      }
    }
    workgroupBarrier();
    column_drain(first, begin, end);
  }
}
