// The cases of "primbench selftest", on a library that can be made to go wrong.
import { beforeEach, expect, test, vi } from 'vitest';
import { callOf, isRefusal } from '../../plugins/selftest/call.js';
import { caseOf } from '../../plugins/selftest/cases.js';
import selftest from '../../plugins/selftest/plugin.js';
import * as real from '../../primitives/src/index.js';
import { SIGNATURES } from '../../primitives/test/support/signatures.js';
import { ALL_CASES } from '../../primitives/test/support/all-cases.js';
import { mockDevice } from '../../primitives/test/support/mock-device.js';
import { runPlugin } from '../support/built-ins.js';

const fault = vi.hoisted(() => ({ instead: undefined }));

vi.mock('primbench/primitives', async (original) => {
  const library = await original();
  return {
    ...library,
    fill: (...args) => (fault.instead ? fault.instead(library.fill, ...args) : library.fill(...args)),
  };
});

beforeEach(() => void (fault.instead = undefined));

const textsOf = (seed, count = 1200) => Array.from({ length: count }, (_, number) => caseOf(seed, number).text);

test('the cases differ, and use every algorithm, option and iterator', () => {
  const texts = textsOf(1);
  expect(new Set(texts).size).toBe(texts.length);
  for (const [name, { options = [] }] of Object.entries(SIGNATURES).filter(([name]) => name !== 'fillN')) {
    const own = texts.filter((text) => text.startsWith(`${name}(`)).join();
    for (const key of [...options, 'deviceCount', 'workspace']) expect(own, name).toContain(key);
  }
  for (const name of Object.keys(real).filter((each) => each.endsWith('Iterator')))
    expect(texts.join()).toContain(`${name}(`);
});

test('the seed and the number alone decide a case', () => {
  expect(caseOf(5, 49).text).toBe(textsOf(5, 50)[49]);
  expect(new Set([...textsOf(5, 50), ...textsOf(6, 50)]).size).toBe(100);
});

test('every case is a valid call, and few ask more than a default device allows', () => {
  const { device } = mockDevice('default');
  const [count, errors] = [ALL_CASES ? 3000 : 100, []];
  for (let number = 1000; number < 1000 + count; number++) {
    const each = caseOf(1, number);
    const made = new Map(
      each.vectors.map((one) => [one, new real.DeviceVector(device, one.type, one.start + one.length)]),
    );
    try {
      callOf(each, (one) => made.get(one).begin().plus(one.start))(device.createCommandEncoder());
    } catch (error) {
      errors.push(isRefusal(error) ? undefined : `${number}: ${error}`);
    }
  }
  expect(errors.filter(Boolean)).toEqual([]);
  expect(errors.length).toBeLessThan(count / 4);
});

const plainFill = textsOf(1).findIndex((text) => /^fill\(v0, \+\d{2,4}, .*\)\nv0 .* × [iu]\d\d+\b.*$/.test(text));
const tryFill = () => runPlugin(selftest, [], { set: [`cases=[${plainFill}]`] });

test('a right call passes', async () => {
  expect((await tryFill()).specializations).toMatchObject([{ verified: true }]);
});

test.each([
  ['misses its last item', -1, (length) => `v0 has 1 wrong: [${length - 1}] is `],
  ['writes past its end', 1, (length) => `v0 has 1 wrong: [${length}] is `],
])('a call that %s fails, and the item is named', async (_, more, message) => {
  fault.instead = (fill, stream, first, last, ...rest) => fill(stream, first, last.plus(more), ...rest);
  const { failed } = await tryFill();
  expect(failed[0].reason).toContain(message(caseOf(1, plainFill).vectors[0].length));
});
