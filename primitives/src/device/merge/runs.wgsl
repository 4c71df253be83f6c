// The runs that a pass merges. A sort's have `parameters.run` items, and merge in groups of WAYS. A merge has two.
var<private> boundary: u32;
var<private> total: u32;

fn count_all() {
  boundary = count_items();
  total = boundary + parameters.second;
  if (CUTS) {
    total = min(total, boundary + parameters.sure + cut_at(0u));
  }
}

// Where the runs begin and end that fill `position`. Runs that are missing are empty.
struct Runs {
  begins: vec4u,
  ends: vec4u,
}

fn runs_at(position: u32) -> Runs {
  if (TWO_INPUTS) {
    return Runs(vec4u(0u, boundary, total, total), vec4u(boundary, total, total, total));
  } else {
    let begin = position - position % (WAYS * parameters.run);
    let ends = min(begin + min(vec4u(1u, 2u, 3u, 4u), vec4u(WAYS)) * parameters.run, vec4u(total));
    return Runs(vec4u(begin, ends.xyz), ends);
  }
}
