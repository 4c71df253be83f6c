// Writes the slots from `first` to `end`, where slot 0 belongs at `position`. A dispatch has one chunk of the output.
fn column_write(position: u32, first: u32, end: u32) {
  let origin = position - parameters.written_from;
  let least = max(first, max(parameters.written_from, position) - position);
  let most = min(end, max(parameters.written_end, position) - position);
  let count = max(most, least) - least;
  if (count > 0u) {
    var sorted: array<Slot, ITEMS>;
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      sorted[k] = slots[k * THREADS + thread];
    }
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      if (k * THREADS + thread - least < count) {
        column_store(sorted[k], origin + k * THREADS + thread);
      }
    }
  }
}
