// Values follow their keys. Their loads are on their way while the last keys are written.
fn values_begin(tile: u32) {
  if (MAY_NUMBER && parameters.numbers != 0u) {
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      values_items[k][0] = parameters.first_number + tile * TILE + first_in_tile() + k * 32u;
    }
  } else {
    values_get(tile);
  }
}

fn values_digit(k: u32, round: u32) -> u32 {
  return (sorted_digits[k / 4u] >> (k % 4u * 8u)) & 255u;
}

fn values_finish() {
  for (var window = 0u; window < WINDOWS; window++) { // unrolled
    values_put(window, 0u);
    values_exchange(window);
    values_write_window(window);
  }
}
