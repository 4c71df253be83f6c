import { expect, it } from 'vitest';
import { f32, matrix, u32 } from '../../src/index.js';
import { makePlan } from '../../src/plan/plan.js';

const shapes = matrix({ m: [1, 2, 2], type: [u32, f32], n: [10, 20, 30] }).zip('m', 'n');

async function pointsWith(...axes) {
  const make = ({ m, n, type }) => ({ meta: () => ({ algo: 'a', m, n, type: type.name }), run() {} });
  const plugin = { name: 'p', register: (executor) => executor.queueEach(shapes, make) };
  const { specializations } = await makePlan([{ plugin, version: '' }], { axes: ['type=u32', ...axes] });
  return specializations.map(({ meta }) => `${meta.m}x${meta.n}`);
}

it('moves zipped axes together, and the others freely', () => {
  expect([...shapes].map(({ m, n, type }) => `${m}x${n} ${type.name}`)).toEqual(
    ['1x10', '2x20', '2x30'].flatMap((shape) => [`${shape} u32`, `${shape} f32`]),
  );
  expect(() => matrix({ m: [1], n: [1, 2] }).zip('m', 'n')).toThrow('have 1, 2 values');
  expect(() => shapes.zip('type', 'k')).toThrow('"k" is none');
});

it('lets --axis narrow zipped axes by one, or replace them all', async () => {
  expect(await pointsWith('m=2')).toEqual(['2x20', '2x30']);
  expect(await pointsWith('m=[1,2]', 'n=30')).toEqual(['2x30']);
  expect(await pointsWith('m=[5,5,6]', 'n=[7:9]')).toEqual(['5x7', '5x8', '6x9']);
  await expect(pointsWith('n=40')).rejects.toThrow('"n" has no value 40, and the axes m, n move together');
});
