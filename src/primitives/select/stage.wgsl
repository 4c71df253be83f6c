// A column of 1- or 2-byte items. WGSL stores nothing smaller than a word, so the tile's kept items are packed in
// workgroup memory and leave it as whole words.

// WebGPU zeroes it and threads OR their bytes in. The look-back's barrier comes between that and the reading.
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

fn column_append(words: array<u32, column_WORDS>, first_item: u32) {
  let place = rank_of(first_item);
  // `pending` gathers the bytes for the word that bit `at` of the stage lies in.
  var at = place.y * column_BITS;
  var pending = 0u;
  for (var w = 0u; w < column_WORDS; w++) { // unrolled
    let keep = (place.x >> (w * column_PER_WORD)) & ((1u << column_PER_WORD) - 1u);
    let squeezed = column_squeeze(words[w], keep);
    let next = at + countOneBits(keep) * column_BITS;
    pending |= squeezed << (at % 32u);
    if (((next ^ at) & 32u) != 0u) {
      atomicOr(&column_stage[at / 32u], pending);
      pending = pb_spill(squeezed, at);
    }
    at = next;
  }
  if (pending != 0u) {
    atomicOr(&column_stage[at / 32u], pending);
  }
}

fn column_append_batch(tile: u32, first_round: u32) {
  let local = pack_in_tile(column_ROUNDS, first_round);
  let first = tile * (TILE / column_PACK) + local;
  var batch: array<column_Loaded, column_BATCH>;
  for (var k = 0u; k < column_BATCH; k++) { // unrolled
    batch[k] = column_fetch(k, first + k * lanes);
  }
  for (var k = 0u; k < column_BATCH; k++) { // unrolled
    column_append(column_words(batch[k], first + k * lanes), (local + k * lanes) * column_PACK);
  }
}

fn column_begin(tile: u32) {
  if (column_BATCH == column_ROUNDS) {
    column_append_batch(tile, 0u);
  } else {
    for (var round = 0u; round < column_ROUNDS; round += column_BATCH) {
      column_append_batch(tile, round);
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
  for (var word = thread; word < wholes; word += THREADS) {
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
