// Staged values follow their keys. Their loads are on their way while the last keys are written.
fn values_begin(tile: u32) {
  values_get(tile);
}

fn values_finish() {
  for (var window = 0u; window < WINDOWS; window++) { // unrolled
    values_put(window, 0u);
    values_exchange(window);
    for (var r = 0u; r < ROUNDS; r++) { // unrolled
      let to = destination(window, r, sorted_digit(window, r));
      if (to.is_written) {
        values_write(values_sorted[r], to);
      }
    }
  }
}
