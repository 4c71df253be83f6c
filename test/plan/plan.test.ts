import { describe, expect, it, vi } from 'vitest';
import { ct, f64, i32, i8, matrix, range, struct } from '../../src/index.js';
import { makePlan } from '../../src/plan/plan.js';
import { withParams } from '../../src/plan/specialization.js';

const benchmark = (meta) => ({ meta: () => meta, run: async () => {} });
const pair = struct({ x: i32, y: f64 }, { name: 'custom<i32,f64>' });

const scan = {
  name: 'scan',
  register(executor) {
    const points = matrix({ type: ct([i8, i32, pair], { alias: 'T' }), n: [100, 25] });
    executor.queueEach(
      points.filter(({ n }) => n <= 100),
      ({ type, n }) => benchmark({ algo: 'device_scan', lvl: 'device', cfg: 'default', type: type.name, n }),
    );
  },
};
const sort = {
  name: 'sort',
  register(executor) {
    const bits = executor.option('radix-bits', 4, 'Bits a pass.');
    executor.queueEach(matrix({ order: ['up', 'down'] }), ({ order }) => benchmark({ algo: 'sort', order, bits }));
  },
};

const plan = (selection = {}, plugins = [sort, scan]) =>
  makePlan(
    plugins.map((plugin) => ({ plugin, version: '1.0.0' })),
    selection,
  );
const ids = async (selection, plugins) => (await plan(selection, plugins)).specializations.map(({ id }) => id);

describe('a plan', () => {
  it('sorts its rows by id, with numbers by size', async () => {
    expect(await ids({ excludes: ['custom'] })).toEqual([
      'device_scan/n: 25, type: i32',
      'device_scan/n: 25, type: i8',
      'device_scan/n: 100, type: i32',
      'device_scan/n: 100, type: i8',
      'sort/bits: 4, order: down',
      'sort/bits: 4, order: up',
    ]);
  });

  it('keeps the rows that match every filter, by name or by id', async () => {
    expect(await ids({ filters: ['^n: 25', '^device_scan/', 'i8$'] })).toEqual(['device_scan/n: 25, type: i8']);
  });

  it('takes - and _ as equal in --algo, and records only the plugins that are left', async () => {
    const { specializations, plugins } = await plan({ algos: ['device-scan'] });
    expect(specializations).toHaveLength(6);
    expect(plugins.map(({ name }) => name)).toEqual(['scan']);
  });

  it('narrows a type axis, and leaves benchmarks without the axis alone', async () => {
    expect(await ids({ axes: ['T{ct}=[I8, custom<i32,f64>]', 'n=25'] })).toEqual([
      'device_scan/n: 25, type: custom<i32,f64>',
      'device_scan/n: 25, type: i8',
      'sort/bits: 4, order: down',
      'sort/bits: 4, order: up',
    ]);
  });

  it("replaces any other axis before the matrix's filter", async () => {
    expect(await ids({ axes: ['type=i8', 'n=[7,1000]', 'order=[UP,random]'] })).toEqual([
      'device_scan/n: 7, type: i8',
      'sort/bits: 4, order: random',
      'sort/bits: 4, order: up',
    ]);
  });

  it('has a point once when --axis makes two parts of a matrix equal', async () => {
    const points = matrix({ n: [1] }).concat(matrix({ n: [2] }));
    const parts = {
      name: 'parts',
      register: (executor) => executor.queueEach(points, ({ n }) => benchmark({ algo: 'a', n })),
    };
    expect(await ids({ axes: ['n=5'] }, [parts])).toEqual(['a/n: 5']);
  });

  it('adds the size to the meta only when there are several', async () => {
    expect(await ids({ filters: ['up'], sizes: [64] })).toEqual(['sort/bits: 4, order: up']);
    const { specializations } = await plan({ filters: ['up'], sizes: [2 ** 32, 64] });
    expect(specializations.map(({ name, size }) => [name, size])).toEqual([
      ['bits: 4, order: up, size: 64', 64],
      ['bits: 4, order: up, size: 4294967296', 2 ** 32],
    ]);
  });

  it('splits into even shards that together are the whole', async () => {
    const whole = await plan();
    const shards = await Promise.all([1, 2, 3].map((index) => plan({ shard: { index, count: 3 } })));
    expect(shards.map(({ specializations }) => specializations.length)).toEqual([3, 3, 2]);
    const rows = shards.flatMap(({ specializations }) => specializations).sort((a, b) => a.index - b.index);
    expect(rows.map(({ id }) => id)).toEqual(whole.specializations.map(({ id }) => id).sort());
    expect(shards.map(({ selectionHash }) => selectionHash)).toEqual(Array(3).fill(whole.selectionHash));
  });

  it.each(['radix-bits=8', 'sort.radix_bits=2^3'])('gives an option the value of --set %s', async (assignment) => {
    expect(await ids({ filters: ['up'], set: [assignment] })).toEqual(['sort/bits: 8, order: up']);
  });

  it('shows tuned parameters in the name, and keeps the id', async () => {
    const [row] = (await plan({ filters: ['25, type: i8'] })).specializations;
    expect(withParams(row, { ipt: 8, bs: 256 })).toMatchObject({
      id: 'device_scan/n: 25, type: i8',
      name: 'cfg: { bs: 256, ipt: 8 }, n: 25, type: i8',
    });
  });

  it.each([
    [{ filters: ['nothing'] }, /No specialization matches --filter 'nothing'.*names such as/],
    [{ filters: ['('] }, /--filter "\(" is no valid regular expression/],
    [{ algos: ['scan'] }, /names no algorithm.*device_scan, sort/],
    [{ axes: ['m=1'] }, /no benchmark has the axis "m".*n, order, type/],
    [{ axes: ['n=1'], algos: ['sort'] }, /no selected benchmark has the axis "n"/],
    [{ axes: ['type=i33'] }, /no value "i33".*i8, i32/],
    [{ axes: ['n=many'] }, /takes numbers/],
    [{ axes: ['T=i8', 'type=i32'] }, /"type" twice/],
    [{ set: ['radix-bits=many'] }, /--set radix-bits takes a number/],
    [{ set: ['scan.radix-bits=1'] }, /names no option.*sort.radix-bits/],
  ])('refuses %j as bad usage', async (selection, message) => {
    await expect(plan(selection)).rejects.toMatchObject({ exitCode: 2, message: expect.stringMatching(message) });
  });

  it('refuses more than 100,000 specializations before it builds one', async () => {
    const make = vi.fn();
    const plugin = (points) => ({ name: 'wide', register: (executor) => executor.queueEach(points, make) });
    const wide = matrix({ x: range(1, 1000), y: range(1, 101) });
    for (const points of [wide, wide.filter(() => true), matrix({ x: range(1, 1e6), y: range(1, 1e6) })]) {
      await expect(plan({}, [plugin(points)])).rejects.toThrow('100,000');
    }
    await expect(plan({ sizes: range(1, 101) }, [plugin(matrix({ x: range(1, 1000) }))])).rejects.toThrow('100,000');
    expect(make).not.toHaveBeenCalled();
  });
});

describe('a faulty plugin', () => {
  const queuing = (meta) => ({ register: (executor) => executor.queue(benchmark(meta)) });
  const forgetful = (executor) =>
    executor.queueEach(matrix({ x: [1], y: [2, 3] }), ({ x }) => benchmark({ algo: 'a', x }));

  it.each([
    ['throws', { register: () => Promise.reject(new Error('no licence')) }, 'no licence'],
    ['has text for reuseBuffers', { reuseBuffers: 'false' }, 'must be true or false'],
    ['keeps and reuses its buffers', { reuseBuffers: true, keepResources: true }, 'Drop reuseBuffers or keepResources'],
    ['needs a newer API', { apiVersion: 99 }, 'version 99 of the plugin API'],
    ['has an unknown setting', { settings: { min_secs: 1 } }, "Did you mean 'minSecs'?"],
    ['has a bad setting', { settings: { size: -1 } }, '"size" takes a whole number'],
    ['leaves an axis out of its meta', { register: forgetful }, 'the axis "y" (2 and 3)'],
    ["repeats another's id", queuing({ algo: 'sort', bits: 4, order: 'up' }), 'The plugin sort already has'],
    ['has meta that JSON cannot hold', queuing({ algo: 'a', shape: { big: 1n } }), '"shape.big"'],
    ['queues no benchmark', { register: (executor) => executor.queue({}) }, 'meta() and run(state)'],
  ])('is named, and costs only itself, when it %s', async (_, fault, reason) => {
    const { failures, specializations } = await plan({}, [sort, { name: 'faulty', register() {}, ...fault }, scan]);
    expect(failures).toEqual([{ name: 'faulty', reason: expect.stringContaining(reason) }]);
    expect(specializations).toHaveLength(8);
  });
});
