// Counts the pixels that look different. It follows colours.wgsl.
struct Tally {
  differing: atomic<u32>,
  // Those that no edge which moved by a pixel explains.
  off_edges: atomic<u32>,
  // The bits of the first one's index, inverted, so that the tally can start from zeros.
  first: atomic<u32>,
  has_colour: atomic<u32>,
}

@group(0) @binding(0) var<storage, read_write> tally: Tally;

// Whether the colour lies between those around this place in the other picture.
fn is_nearby(colour: vec4f, at: vec3u, in_ours: bool) -> bool {
  var low = vec4f(3e38);
  var high = vec4f(-3e38);
  for (var around = 0; around < 9; around++) {
    let place = clamp(vec2i(at.xy) + vec2i(around % 3 - 1, around / 3 - 1), vec2i(0), vec2i(job.size.xy) - 1);
    let neighbour = select(their_colour(vec3u(vec2u(place), at.z)), our_colour(vec3u(vec2u(place), at.z)), in_ours);
    low = min(low, neighbour);
    high = max(high, neighbour);
  }
  return !is_visible(colour, clamp(colour, low, high));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) at: vec3u) {
  if (any(at >= job.size)) { return; }
  let a = our_colour(at);
  let b = their_colour(at);
  let is_blank = all(a.rgb == vec3f(0)) && (a.a == 0 || a.a == 1);
  if (!is_blank && atomicLoad(&tally.has_colour) == 0u) { atomicStore(&tally.has_colour, 1u); }
  if (!is_visible(a, b)) { return; }
  atomicAdd(&tally.differing, 1u);
  atomicMax(&tally.first, ~(at.x + job.size.x * (at.y + job.size.y * at.z)));
  if (!is_nearby(a, at, false) || !is_nearby(b, at, true)) { atomicAdd(&tally.off_edges, 1u); }
}
