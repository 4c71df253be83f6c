import { toHex } from '@exodus/bytes/hex.js';
import type { Benchmark } from '../api/benchmark.js';
import { isUnnamed, matrix, UNNAMED } from '../api/matrix.js';
import type { Plugin } from '../api/plugin.js';
import { messageOf } from '../base/errors.js';
import { ofFixedSize } from '../plan/settings.js';
import { type CaptureModule, type DataFile, dataPathOf } from '../protocol/capture.js';
import { withOwnParams } from '../protocol/own-params.js';
import { type Replayer, replayers } from '../protocol/recording.js';
import { Mistake } from '../shader/mistake.js';
import { CaptureLines } from './lines.js';

// In the program, a frame finds in the cache what the one before it left there.
const SETTINGS = { hot: true };
ofFixedSize.add(SETTINGS);

/** Gives the files of a capture's data. Each is held to its hash the first time. */
function readerOf({ primbenchCapture: { capture, path }, data }: CaptureModule): (file: number) => Promise<Uint8Array> {
  const sound = new Set<number>();
  return async (file) => {
    const { sha256, size } = capture.data[file] as DataFile;
    const refuse = (problem: string): never => {
      throw new Mistake(`${path}/${dataPathOf(sha256)}`, `${problem}. Copy or capture it again.`);
    };
    const bytes = await fetch(data[file] as string)
      .then((response) => response.arrayBuffer())
      .catch((error: unknown) => refuse(`It cannot be read: ${messageOf(error)}`));
    const hash = sound.has(file) ? sha256 : toHex(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes)));
    if (bytes.byteLength !== size || hash !== sha256)
      refuse('It is damaged: its bytes do not have the hash in its name');
    sound.add(file);
    return new Uint8Array(bytes);
  };
}

/** One row, or one for each kernel that `--axis` names. Throws a `Mistake` for what is wrong with the shaders' lines. */
export function capturePlugin(module: CaptureModule): Plugin {
  const file = module.primbenchCapture;
  const { name, shaders, capture } = file;
  const [lines, read] = [new CaptureLines(file), readerOf(module)];
  const ranges = Object.fromEntries(lines.ranges.map(({ label, steps }) => [label, steps]));
  const tuning = withOwnParams(
    { ranges },
    lines.ranges.map((range) => [range.label, lines.ownValuesOf(range)]),
  );
  const benchmarkOf = (kernel: string | undefined): Benchmark => ({
    meta: () => ({ algo: name, ...(kernel !== undefined && { kernel }) }),
    ...(lines.ranges.length > 0 && { tuning }),
    async run(state) {
      const { params } = state;
      const tuned = lines.filesSetBy(params);
      const changed = Object.entries(shaders).flatMap(([each, { path, captured }]) =>
        captured !== undefined || tuned.includes(each) ? path : [],
      );
      await (replayers.get(state) as Replayer)({
        kind: 'capture',
        objects: lines.objectsUnder(params),
        steps: capture.steps,
        shaders,
        read,
        file,
        changed,
        kernel,
        outputs: lines.outputs,
      });
    },
  });
  return {
    name,
    settings: SETTINGS,
    register: (executor) =>
      executor.queueEach(matrix({ kernel: [UNNAMED.text] }), ({ kernel }) =>
        benchmarkOf(isUnnamed(kernel) ? undefined : kernel),
      ),
  };
}
