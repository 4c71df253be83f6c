// A workgroup has `parameters.each` segments. Its teams total the short ones, and then all of it takes the others in turn.

// The bounds and the number of each long one.
var<workgroup> longs: array<vec3u, THREADS / LEAST_TEAM>;
var<workgroup> long_count: atomic<u32>;

fn work_on_segments(workgroup: u32) {
  let team = thread / team_lanes();
  let segment = workgroup * parameters.each + team;
  let left = total_if_short(segment, (team < parameters.each) & (segment < parameters.segments));
  if (left.y > left.x) {
    longs[atomicAdd(&long_count, 1u)] = vec3u(left, segment);
  }
  let count = uniform_long_count();
  for (var place = 0u; place < count; place++) {
    let entry = workgroupUniformLoad(&longs[place]);
    work_on_segment(entry.z, entry.xy);
  }
}
