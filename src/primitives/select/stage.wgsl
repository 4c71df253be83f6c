// A column of 1- or 2-byte items. WGSL stores nothing smaller than a word, so the tile's kept items are packed in
// workgroup memory and leave it as whole words.

// WebGPU zeroes it. Each word is stored by the thread that has its last byte, and after a barrier the threads with
// its earlier bytes OR those in. The look-back's barrier comes between that and the reading.
var<workgroup> column_stage: array<atomic<u32>, TILE * column_SIZE / 4u + 2u>;

const column_BITS = column_SIZE * 8u;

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

// Stores the words that a pack completes. Returns the bytes that are left over, and the word that they belong in.
fn column_append(words: array<u32, column_WORDS>, first_item: u32) -> vec2u {
  let place = rank_at(first_item / 32u, first_item % 32u);
  // `pending` gathers the bytes for the word that bit `at` of the stage lies in.
  var at = place.before * column_BITS;
  var pending = 0u;
  for (var w = 0u; w < column_WORDS; w++) { // unrolled
    let keep = place.marks & (((1u << column_PER_WORD) - 1u) << (w * column_PER_WORD));
    let squeezed = column_squeeze(words[w], place.marks >> (w * column_PER_WORD));
    let next = at + countOneBits(keep) * column_BITS;
    let completes = ((next ^ at) & 32u) != 0u;
    pending |= squeezed << (at % 32u);
    if (completes) {
      atomicStore(&column_stage[at / 32u], pending);
    }
    pending = select(pending, pb_spill(squeezed, at), completes);
    at = next;
  }
  return vec2u(pending, at / 32u);
}

fn column_begin(tile: u32) {
  let local = slot_of(column_ROUNDS, 0u) * lanes + lane;
  let first = tile * (TILE / column_PACK) + local;
  var packs: array<column_Loaded, column_ROUNDS>;
  var left_over: array<vec2u, column_ROUNDS>;
  for (var k = 0u; k < column_ROUNDS; k++) { // unrolled
    packs[k] = column_fetch(k, first + k * lanes);
  }
  for (var k = 0u; k < column_ROUNDS; k++) { // unrolled
    left_over[k] = column_append(column_words(packs[k], first + k * lanes), (local + k * lanes) * column_PACK);
  }
  workgroupBarrier();
  for (var k = 0u; k < column_ROUNDS; k++) { // unrolled
    if (left_over[k].x != 0u) {
      atomicOr(&column_stage[left_over[k].y], left_over[k].x);
    }
  }
}

fn column_staged(word: u32, skip: u32) -> u32 {
  return pb_funnel(atomicLoad(&column_stage[word]), atomicLoad(&column_stage[word + 1u]), skip);
}

fn column_finish(tile: u32, position: u32, kept: u32) {
  let begin = column_address(position);
  let end = begin + kept * column_SIZE;
  let first_whole = (begin + 3u) / 4u;
  let head = first_whole * 4u - begin;
  let wholes = max(end / 4u, first_whole) - first_whole;
  // With a constant bound, the loop needs no guard against running for ever.
  for (var round = 0u; round < column_ROUNDS * column_WORDS; round++) {
    let word = round * THREADS + thread;
    if (word >= wholes) {
      break;
    }
    column_store(first_whole + word, column_staged(word, head));
  }
  // The words at the two ends are shared with the neighbouring tiles.
  if (thread == 0u) {
    let shift = begin % 4u * 8u;
    column_merge(begin / 4u, pb_low_bits(min(head, end - begin) * 8u) << shift, column_staged(0u, 0u) << shift);
  }
  if (thread == THREADS - 1u && end / 4u >= first_whole) {
    column_merge(end / 4u, pb_low_bits(end % 4u * 8u), column_staged(wholes, head));
  }
}
