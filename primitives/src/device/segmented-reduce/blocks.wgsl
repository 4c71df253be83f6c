// Huge segments are shared out in blocks of items. The first `parameters.tiles` workgroups have one block each, and
// mostly find that it starts in no huge segment. That costs less than a further dispatch would.

// The segments from the first that is known to begin too late.
var<workgroup> too_late: atomic<u32>;
// A block that has not posted its total plus one, or 0.
var<workgroup> late_block: atomic<u32>;
var<workgroup> worked_out: Value;

// The segment before the first that begins after the block does. Offsets that fall may hide it, but alike from all workgroups.
fn segment_at(block: u32) -> u32 {
  var low = 0u;
  var high = parameters.segments;
  while (high - low > 1u) {
    let step = (high - low + THREADS - 1u) / THREADS;
    let segment = low + thread * step;
    if (thread > 0u && segment < high && parameters.lead + begin_at(segment) > block * parameters.block) {
      atomicMax(&too_late, parameters.segments - segment);
    }
    high = parameters.segments - uniform_too_late();
    low += (high - 1u - low) / step * step;
  }
  if (thread == 0u) {
    atomicStore(&too_late, 0u);
  }
  workgroupBarrier();
  return low;
}

fn is_huge(bounds: vec2u) -> bool {
  return bounds.y - bounds.x > parameters.long;
}

fn last_block(bounds: vec2u) -> u32 {
  return (bounds.y - 1u) / parameters.block;
}

fn is_left_to_blocks(segment: u32, bounds: vec2u) -> bool {
  return is_huge(bounds) && segment_at(last_block(bounds)) == segment;
}

// The workgroup of a segment's last block adds the items before its first, and the totals that the others post. It works a
// late total out by the very code that the late workgroup runs, so the bits do not depend on who was late.
fn share_segment(segment: u32, bounds: vec2u, block: u32) {
  // The threads await the blocks from here on, one each.
  var first = (bounds.x + parameters.block - 1u) / parameters.block;
  var awaited = State(0u, identity());
  var patience = PATIENCE * (parameters.block / TILE);
  var piece = vec2u(block * parameters.block, min((block + 1u) * parameters.block, bounds.y));
  var own = identity();
  var before = identity();
  for (var turn = 0u; ; turn++) {
    let total = total_of(piece);
    if (block < last_block(bounds)) {
      if (thread == 0u) {
        post(block, 0u, OWN, total);
      }
      break;
    }
    if (turn == 0u) {
      own = total;
      piece = vec2u(bounds.x, first * parameters.block);
      continue;
    }
    if (turn == 1u) {
      before = total;
    } else {
      if (thread == 0u) {
        worked_out = total;
      }
      workgroupBarrier();
      if (first + thread == piece.x / parameters.block) {
        awaited = State(OWN, worked_out);
      }
    }
    var late = 0u;
    while (first < block && late == 0u) {
      if (awaited.status == 0u && first + thread < block) {
        awaited = poll(first + thread, 0u, patience);
        atomicMax(&late_block, select(0u, first + thread + 1u, awaited.status == 0u));
      }
      late = uniform_late_block();
      if (late == 0u) {
        let of_blocks = total_of_threads(awaited.value);
        if (thread == 0u) {
          before = combine(before, of_blocks);
        }
        first += THREADS;
        awaited = State(0u, identity());
      }
    }
    if (late == 0u) {
      if (thread == 0u) {
        store_total(segment, combine(before, own));
      }
      break;
    }
    if (thread == 0u) {
      atomicStore(&late_block, 0u);
    }
    patience = 1u;
    piece = vec2u(late - 1u, late) * parameters.block;
  }
}

fn work_on_block(block: u32) {
  request_states(block);
  let segment = segment_at(block);
  open_states();
  let bounds = uniform_bounds(segment);
  if (is_huge(bounds) && bounds.x <= block * parameters.block && block <= last_block(bounds)) {
    share_segment(segment, bounds, block);
  }
  close_states(block);
}

fn work(workgroup: u32) {
  if (workgroup < parameters.tiles) {
    work_on_block(workgroup);
  } else {
    work_on_segments(workgroup - parameters.tiles);
  }
}
