import { ct, definePlugin, type ElementType, i8, i16, i32, i64, io, matrix, pow2, range, type State } from 'primbench';
import { DeviceVector, fill, fillTuning, HostVector } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { expectPattern, poisonOf, writePattern } from '../support/pattern.js';

const VALUE = 42;

const cases = matrix({
  type: ct([i8, i16, i32, i64], { alias: 'T' }),
  aligned: ['yes', 'no'],
  elements: io(pow2(range(16, 32, 4))),
});

async function run(state: State, type: ElementType, start: number, elements: number): Promise<void> {
  const bytes = elements * type.size;
  if (state.sizeIsExplicit && bytes > state.size) state.skip(`Its ${bytes} bytes exceed --size (${state.size}).`);
  state.setItems(elements);
  state.addWrites(type, elements);
  state.requireMemory(bytes);

  // One element more shows a write past the end.
  const end = start + elements;
  const output = new DeviceVector(state.device, type, end + 1);
  const poison = poisonOf(type);
  state.test(
    async () => {
      await expectPattern(state, 'output', output, poison, [0, start]);
      await expectPattern(state, 'output', output, { table: new HostVector(type, [VALUE]) }, [start, end]);
      await expectPattern(state, 'output', output, poison, [end, output.length]);
    },
    { reset: () => writePattern(state, output, poison) },
  );
  const [first, last] = [output.begin().plus(start), output.begin().plus(end)];
  await state.run((stream) => fill(stream, first, last, VALUE, { config: state.params }));
}

export default definePlugin({
  name: 'fill',
  reuseBuffers: true,
  register(executor) {
    executor.queueEach(cases, ({ type, aligned, elements }) => {
      if (aligned !== 'yes' && aligned !== 'no') throw new RangeError(`aligned is yes or no, not ${aligned}.`);
      if (!Number.isSafeInteger(elements) || elements < 1) {
        throw new RangeError(`elements is a whole number from 1 up, not ${elements}.`);
      }
      return {
        meta: () => ({ algo: 'fill', type: type.name, aligned, elements }),
        tuning: { ...fillTuning, sharesSetUp: true },
        compileAhead,
        run: (state) => run(state, type, aligned === 'yes' ? 0 : 1, elements),
      };
    });
  },
});
