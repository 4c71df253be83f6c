// Merges the four sorted runs of each span, and keeps the best `parameters.kept` entries. A workgroup takes tiles in turn.

// A merge of four runs needs a spare thread.
const TILE = (THREADS - 1u) * ITEMS;

fn run_key(index: u32, real: bool) -> Slot {
  return stored_at(index);
}

fn precedes_if(real: bool, a: Slot, b: Slot) -> bool {
  return slot_precedes(real, a, b);
}

fn search(job: u32, side: u32) -> Share {
  let span = job / parameters.tiles % parameters.spans;
  let row = job / parameters.tiles / parameters.spans;
  let begin = row * parameters.length + span * parameters.span;
  let length = min(parameters.span, parameters.length - span * parameters.span);
  let ends = begin + min(vec4u(1u, 2u, 3u, 4u) * parameters.run, vec4u(length));
  let before = min((job % parameters.tiles + side) * TILE, min(length, parameters.kept));
  let found = split_four(vec4u(begin, ends.xyz), ends, begin + before);
  return Share(found, found, row * parameters.stride + span * parameters.kept + before);
}

fn merge_share(share: Share) {
  let counts = share.ends - share.begins;
  let count = counts.x + counts.y + counts.z + counts.w;
  let starts = vec4u(0u, counts.x, counts.x + counts.y, count - counts.w);
  let shifts = share.begins - starts;
  var loaded: array<Slot, ITEMS>;
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    let place = min(k * THREADS + thread, count - 1u);
    let pair = select(shifts.xy, shifts.zw, place >= starts.z);
    loaded[k] = stored_at(place + select(pair.x, pair.y, place >= select(starts.y, starts.w, place >= starts.z)));
  }
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    slots[k * THREADS + thread] = loaded[k];
  }
  workgroupBarrier();
  merge_four(starts, count, vec4u());
  for (var place = thread; place < count; place += THREADS) {
    put(share.position + place, slots[place]);
  }
}

fn work(workgroup: u32) {
  merge_tiles(parameters.first_workgroup + workgroup, parameters.rows * parameters.spans * parameters.tiles, parameters.workgroups);
}
