// The merge path of two sorted runs: one from `begin` to `middle`, and one from there to `end`. Of equal items, those of
// the first run come first. `column_precedes(b, a)` compares an item of the second run with one of the first, by index.

// The index of the first run's next item, once the merge has filled the places from `begin` up to `position`. The
// second run's is `middle + position` less that. Both lie in their runs or at their ends, whatever the comparison says.
fn column_path(begin: u32, middle: u32, end: u32, position: u32) -> u32 {
  var low = position - min(position - begin, end - middle);
  var left = min(position, middle) - low;
  for (var halving = 0u; halving < 32u; halving++) {
    if (left == 0u) {
      break;
    }
    let a = low + left / 2u;
    low = select(low + left - left / 2u, low, column_precedes(middle + position - 1u - a, a));
    left /= 2u;
  }
  return low;
}
