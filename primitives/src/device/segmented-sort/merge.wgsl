// Merges the sorted runs of the long segments, four into one. A segment that needs m merges takes part in the last m
// dispatches. So all move in one direction, and end in the output.

var<workgroup> shared_pieces: u32;

fn keys_precedes(a: u32, b: u32) -> bool {
  return slot_precedes(true, key_at(a), key_at(b));
}

fn run_key(index: u32, real: bool) -> Slot {
  return key_at(index);
}

fn precedes_if(real: bool, a: Slot, b: Slot) -> bool {
  return slot_precedes(real, a, b);
}

fn search(entry: u32, side: u32) -> Share {
  let word = 2u * HEADER + ENTRY * entry;
  let segment = vec2u(atomicLoad(&list[word]), atomicLoad(&list[word + 1u]));
  let position = atomicLoad(&list[word + 2u]);
  let merges = merges_for(segment.y - segment.x);
  var found = vec4u();
  if (merges > parameters.later && is_written(position, PIECE)) {
    let run = PIECE << (2u * (merges - 1u - parameters.later));
    let begin = segment.x + (position - segment.x) / run / 4u * 4u * run;
    let ends = begin + min(vec4u(1u, 2u, 3u, 4u) * run, vec4u(segment.y - begin));
    let sought = position + side * PIECE;
    found = ends;
    if (sought < ends.w) {
      // Two runs take half the steps.
      if (ends.y == ends.w) {
        found.x = keys_path(begin, ends.x, ends.y, sought);
        found.y = ends.x + sought - found.x;
      } else {
        found = split_four(vec4u(begin, ends.xyz), ends, sought);
      }
    }
  }
  return Share(found, found, position);
}

fn merge_share(share: Share) {
  let counts = share.ends - share.begins;
  let count = counts.x + counts.y + counts.z + counts.w;
  // Offsets that fall can leave runs unsorted, whose shares do not fit.
  if (count > 0u && all(counts <= vec4u(PIECE))) {
    let starts = vec4u(0u, counts.x, counts.x + counts.y, count - counts.w);
    load_slots(share.begins, starts, count);
    merge_four(starts, count, vec4u());
    output_write(share.position, 0u, count);
  }
}

// The first dispatch reads the first header and copies it. The others read the copy, and clear the first.
fn read_header(workgroup: u32) -> u32 {
  let header = vec2u(atomicLoad(&list[parameters.header]), atomicLoad(&list[parameters.header + 1u]));
  if (workgroup == 0u) {
    let copy = select(vec2u(), header, parameters.header == 0u);
    atomicStore(&list[HEADER - parameters.header], copy.x);
    atomicStore(&list[HEADER - parameters.header + 1u], copy.y);
  }
  return select(0u, min(header.x, parameters.room), header.y > parameters.later);
}

fn work(workgroup: u32) {
  if (thread == 0u) {
    shared_pieces = read_header(workgroup);
  }
  let pieces = workgroupUniformLoad(&shared_pieces);
  merge_tiles(workgroup, pieces, parameters.workgroups);
}
