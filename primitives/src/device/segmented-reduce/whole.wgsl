// A whole workgroup totals some items. Only thread 0 gets a result.

var<workgroup> thread_totals: array<Value, THREADS>;

// Two or three sums of packs are done sooner than eight additions of f64 in a row.
fn sum_of_threads(share: Value) -> Value {
  var total = share;
  for (var left = THREADS; left > 1u; left = (left + SUMMED - 1u) / SUMMED) {
    let adders = (left + SUMMED - 1u) / SUMMED;
    thread_totals[thread] = total;
    workgroupBarrier();
    if (thread < adders) {
      var shares: array<Value, SUMMED>;
      for (var j = 0u; j < SUMMED; j++) { // unrolled
        shares[j] = select(identity(), thread_totals[min(thread + j * adders, THREADS - 1u)], thread + j * adders < left);
      }
      total = pack_sum(shares);
    }
    workgroupBarrier();
  }
  return total;
}

fn total_of_threads(share: Value) -> Value {
  if (SUMS_ROUNDS) {
    return sum_of_threads(share);
  } else {
    offer_to_total(share, THREADS);
    workgroupBarrier();
    let total = take_total(THREADS);
    workgroupBarrier();
    return total;
  }
}

fn total_of(bounds: vec2u) -> Value {
  return total_of_threads(share_of_items(bounds, thread, THREADS));
}

fn work_on_segment(segment: u32, bounds: vec2u) {
  if (!is_left_to_blocks(segment, bounds)) {
    let total = total_of(bounds);
    if (thread == 0u) {
      store_total(segment, total);
    }
  }
}

var<workgroup> shared_bounds: vec2u;

fn uniform_bounds(segment: u32) -> vec2u {
  if (thread == 0u) {
    shared_bounds = bounds_of(segment, count_items());
  }
  return workgroupUniformLoad(&shared_bounds);
}
