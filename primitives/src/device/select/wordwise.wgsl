// The `kept_bits` of itemwise.wgsl for the library's own tests on items of 1 or 2 bytes. It decides all items of a word
// at once, and has each answer in the item's top bit.

const ITEMS_IN_WORD = 32u / ITEM_BITS;
const ONES = 0xffffffffu / ((1u << ITEM_BITS) - 1u);
const TOPS = ONES << (ITEM_BITS - 1u);
// Multiplying by this brings the top bits of the items together, at the top of the word.
const GATHER = select(0x8001u, 0x204081u, ITEM_BITS == 8u);

// No carry crosses from one item to the next.
fn has_low_bits(word: u32) -> u32 {
  return (word & ~TOPS) + ~TOPS;
}

fn is_non_zero(word: u32) -> u32 {
  return has_low_bits(word) | select(word, 0u, IS_HALF);
}

fn differs(a: u32, b: u32) -> u32 {
  let by_bits = has_low_bits(a ^ b) | (a ^ b);
  let is_nan = (b & ~TOPS) + 0x03ff03ffu;
  return select(by_bits, (by_bits | is_nan) & is_non_zero(a | b), IS_HALF);
}

fn is_less(word: u32, limit: u32) -> u32 {
  let limits = (limit & ((1u << ITEM_BITS) - 1u)) * ONES;
  let by_low_bits = ~((word | TOPS) - (limits & ~TOPS));
  return ((word ^ limits) & select(limits, word, IS_SIGNED)) | (~(word ^ limits) & by_low_bits);
}

fn kept_bits(loaded: decider_Loaded, pack: u32, real: u32, behind: ptr<function, Decider>) -> u32 {
  let words = decider_words(loaded, pack);
  var before = 0u;
  if (COMPARES) {
    let last = decider_items(loaded, pack, real)[DECIDER_PACK - 1u];
    before = bitcast<u32>(neighbour(pack * DECIDER_PACK, last, behind)) << (32u - ITEM_BITS);
  }
  var bits = 0u;
  for (var w = 0u; w < DECIDER_WORDS; w++) { // unrolled
    const at = DECIDER_WORDS - 1u - w;
    let earlier = select(words[max(at, 1u) - 1u], before, at == 0u);
    let previous = (words[at] << ITEM_BITS) | (earlier >> (32u - ITEM_BITS));
    bits = (bits << ITEMS_IN_WORD) | (((keeps_in_word(previous, words[at]) & TOPS) * GATHER) >> (32u - ITEMS_IN_WORD));
  }
  return bits;
}
