// An entry is an item as one unsigned integer, with its low word first. The greater of two is the better, no two items
// have the same, and zero stands for no item. The high words are the key's ordered form, inverted if the least keys are
// wanted. The low word has twice the item's distance from its row's end, plus one for a negative zero.

fn slot_precedes(real: bool, a: Slot, b: Slot) -> bool {
  var above = false;
  for (var w = 0u; w < WORDS; w++) { // unrolled
    above = (a[w] > b[w]) | ((a[w] == b[w]) & above);
  }
  return real & above;
}

fn reaches(entry: Slot, bound: Slot) -> bool {
  return (entry[0] != 0u) & !slot_precedes(true, bound, entry);
}

fn entry_of(key: Key, distance: u32) -> Slot {
  let form = ordered(key);
  var entry: Slot;
  var other_bits = (key[KEY_WORDS - 1u] ^ SIGN) & (SIGN | (SIGN - 1u));
  for (var w = 0u; w < KEY_WORDS; w++) { // unrolled
    entry[w + 1u] = form[w] ^ parameters.flip;
    other_bits |= select(0u, key[w], w + 1u < KEY_WORDS);
  }
  entry[0] = 2u * distance + u32(FLOAT & (other_bits == 0u));
  return entry;
}

// No item gets the worst key that is not a NaN.
fn key_of(entry: Slot) -> Key {
  let top = entry[KEY_WORDS] ^ parameters.flip;
  let is_inverted = FLOAT & ((top & SIGN) == 0u);
  let is_infinite = FLOAT & (entry[0] == 0u);
  var key: Key;
  for (var w = 0u; w < KEY_WORDS; w++) { // unrolled
    key[w] = select(entry[w + 1u] ^ parameters.flip ^ select(0u, ~0u, is_inverted), 0u, is_infinite);
  }
  if (FLOAT) {
    let sign_bit = select(0u, SIGN, is_inverted | ((entry[0] & 1u) != 0u));
    key[KEY_WORDS - 1u] = sign_bit | select(key[KEY_WORDS - 1u] & (SIGN - 1u), INFINITY, is_infinite);
  } else if (SIGNED) {
    key[KEY_WORDS - 1u] ^= SIGN;
  }
  return key;
}
