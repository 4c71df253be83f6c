// The inclusive scan and the sum of u32 by three libraries, on the input and under the check of the built-in plugins.
import { type State, type Stream, u32 } from 'primbench';
import { DeviceVector, inclusiveScan, reduce, sum, Workspace } from 'primbench/primitives';
import { sumU32 } from 'stoneberry/binop/BinOpModuleSumU32.js';
import { ReduceBuffer } from 'stoneberry/reduce-buffer';
import { PrefixScan } from 'stoneberry/scan';
import { Sums } from '../../plugins/support/sums.js';
import { bufferOf, requireOneBinding } from './buffers.js';
import { lumaReduce, lumaScan } from './luma.js';

type Vector = DeviceVector<unknown>;

interface Job {
  readonly call: (stream: Stream) => void;
  /** stoneberry leaves its result in a buffer of its own. */
  readonly result?: GPUBuffer;
}

function jobOf(impl: string, input: Vector, output: Vector, isScan: boolean): Job {
  if (impl === 'luma') return { call: (isScan ? lumaScan : lumaReduce)(input, output) };
  if (impl === 'stoneberry') {
    const Shader = isScan ? PrefixScan : ReduceBuffer;
    const shader = new Shader({ device: input.device, source: bufferOf(input), binOps: sumU32 });
    return { call: (stream) => shader.commands(stream.encoder), result: shader.result };
  }
  const args = [input.begin(), input.end(), output.begin(), sum<unknown>(u32), { workspace: new Workspace() }] as const;
  return { call: (stream) => (isScan ? inclusiveScan(stream, ...args) : reduce(stream, ...args)) };
}

export async function runSum(state: State, impl: string, isScan: boolean): Promise<void> {
  requireOneBinding(state, 16);
  // stoneberry takes its length from the buffer, which is a multiple of 16 bytes.
  const items = 4 * Math.floor(state.size / 16);
  state.setItems(items);
  state.addReads(u32, items);
  state.addWrites(u32, isScan ? items : 1);
  const sums = new Sums(state, u32, items);
  const output = new DeviceVector<unknown>(state.device, u32, isScan ? items : 1);
  const { call, result } = jobOf(impl, sums.write(), output, isScan);
  const check = await (isScan ? sums.scanCheck(output) : sums.totalCheck(output));
  state.test(
    () => {
      if (result) state.stream.encoder.copyBufferToBuffer(result, 0, bufferOf(output), 0, output.length * u32.size);
      return check();
    },
    { reset: (stream) => stream.fill(result ?? bufferOf(output), 0xffffffff) },
  );
  await state.run(call);
}
