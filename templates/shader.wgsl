// Averages each number with its neighbours. primbench reads the bindings and the entry point from the code, and the
// rest from the comments that start with a word between percent signs.
//
// Every uniform needs a value. Try another with --set params.radius=8, or several with -a 'params.radius=[1,4,16]'.
// %SET% params.radius = 4
// %SET% params.count = length(input)
//
// Without this line, the input would hold seeded floats from 0 to 1. It can also be a file, such as "input.npy".
// %FILL% input = -1:1
//
// `primbench tune` tries these values of an override, and checks that each gives the same output.
// %RANGE% THREADS threads 32:256:32
//
// The arrays fill --size, and there is a thread for each item of the output. To choose, take the first // off these:
// // %LENGTH% input, output = 100000
// // %THREADS% length(output)

struct Params {
  radius: u32,
  count: u32,
}

override THREADS: u32 = 64;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> output: array<f32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.count) {
    return;
  }
  let first = id.x - min(id.x, params.radius);
  let last = min(id.x + params.radius, params.count - 1);
  var sum = 0.0;
  for (var at = first; at <= last; at++) {
    sum += input[at];
  }
  output[id.x] = sum / f32(last - first + 1);
}
