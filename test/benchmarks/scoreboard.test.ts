import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Executor } from 'primbench';
import { describe, expect, test } from 'vitest';
import { furtherGoals } from '../../benchmarks/peers/goals.js';
import { builtIns } from '../../benchmarks/scoreboard/built-ins.js';
import { FAMILIES, familyOf } from '../../benchmarks/scoreboard/families.js';
import scoreboard from '../../benchmarks/scoreboard/index.js';
import { smallInputs, untunedInputs, usualInputs } from '../../benchmarks/scoreboard/inputs.js';
import { traitsOf } from '../../primitives/src/tuning/traits.js';
import { deviceLike } from '../../primitives/test/support/devices.js';
import { idOf } from '../../src/results/names.js';
import { scratchFolder } from '../support/cli.js';
import { inProcess } from '../support/command.js';
import { cubFile, peers, save, tableOf } from '../support/peers.js';
import { row } from '../support/results.js';

describe("the scoreboard's rows", async () => {
  const rows = await builtIns();
  const metasOf = (inputs) => inputs(rows).map((benchmark) => benchmark.meta());

  test('come from all built-in rows, and each has a family', async () => {
    const listed = JSON.parse((await inProcess(['list', '--json'])).stdout);
    expect(rows.map(({ make }) => idOf(make().meta())).sort()).toEqual(listed.map(({ id }) => id).sort());
    expect(listed.filter(({ meta }) => !familyOf(meta))).toEqual([]);
  });

  test('are as many as the targets say', () => {
    const pairs = rows.map(({ make }) => ({ ours: { meta: make().meta() }, ratio: 1 }));
    const goals = furtherGoals(pairs);
    expect(goals).toHaveLength(9);
    expect(goals.filter((goal) => goal.rows !== goal.allRows)).toEqual([]);
  });

  test.each([usualInputs, smallInputs, untunedInputs])('of %o have every algorithm', (inputs) => {
    const kinds = (metas) => new Set(metas.map(({ algo, subalgo }) => `${algo} ${subalgo}`));
    expect(kinds(metasOf(inputs))).toEqual(kinds(rows.map(({ make }) => make().meta())));
  });

  test('that are small have 2^12, 2^16 and 2^20 items', async () => {
    // Every benchmark says its items before it touches the device.
    const state = { seed: 1, setItems: (items) => expect.fail(String(items)) };
    const counts = await Promise.all(
      smallInputs(rows).map(({ run }) => run(state).catch(({ message }) => Number(message))),
    );
    expect(counts).toEqual(counts.map((_, at) => 2 ** (12 + 4 * (at % 3))));
    expect(counts.length).toBeGreaterThan(300);
  });

  test('can be run without the tuned tables', async () => {
    const device = await deviceLike({ architecture: 'hopper' });
    const { adapterInfo, limits, features } = device;
    const filters = ['device_reduce/key_type: f32'];
    const executor = new Executor(device, { quick: true, size: 4096, filters, set: ['tables=false'] });
    expect(await executor.use(scoreboard).run()).toMatchObject({ specializations: [{ verified: true }] });
    expect([traitsOf({ adapterInfo, limits, features }).isHopper, traitsOf(device).isHopper]).toEqual([true, false]);
  });
});

describe('the scoreboard', () => {
  const select = (subalgo, data_type) => ({ algo: 'device_select', subalgo, data_type });
  const others = Object.values(FAMILIES)
    .slice(1, 11)
    .map(([algo]) => ({ algo }));
  const sortOfWords = { algo: 'device_radix_sort', entropy: 100, key_type: 'u32', value_type: 'u32' };

  /** From `[meta, CUB's time over ours]`. */
  function savePart(folder, rows, { items = 2 ** 24, packed = false, name = 'Test GPU' } = {}) {
    const ours = rows.map(([meta]) => row(meta, 1000, { items, host_ns: 25_000, percent_of_copy: 80 }));
    const theirs = rows.map(([meta, ratio]) => [meta, 1000 * ratio]);
    return save(folder, ours, cubFile(theirs, items, packed), (context) => {
      context.general.gpu.name = name;
      if (packed) context.settings.stream = 'packed';
    });
  }

  function saveAll() {
    const selects = [...['i8', 'i16', 'i32'].map((type) => [select('flag', type), 8]), [select('unique', 'i8'), 2]];
    const cwd = savePart(scratchFolder(), [...selects, ...others.map((meta) => [meta, 1])]);
    savePart(join(cwd, 'small'), [[sortOfWords, 0.9]], { items: 2 ** 20, packed: true });
    savePart(join(cwd, 'untuned'), [
      [{ algo: 'device_scan', input: 'larger' }, 2],
      [{ algo: 'device_scan', input: 'none_kept' }, 0.125],
    ]);
    save(join(cwd, 'page'), [row({ algo: 'device_scan' }, 1750)]);
    save(join(cwd, 'defaults'), [row({ algo: 'device_scan' }, 1500)]);
    save(
      join(cwd, 'chrome'),
      [row({ algo: 'device_scan' }, 1250)],
      undefined,
      (it) => (it.general.gpu.name = 'hidden'),
    );
    return cwd;
  }

  test('counts each family once, and within select each algorithm', async () => {
    const cwd = saveAll();
    const { stdout, stderr, exitCode } = await peers(cwd, '--scoreboard', '--saved', '--chart', 'out.svg');
    expect(exitCode, stderr).toBe(0);
    expect(tableOf(stdout, 'With every row as it is')).toEqual(
      expect.arrayContaining([
        ['select', '4.00'],
        ['scan', '0.50', '1.00'],
        ['sort', '1.00', '0.90'],
        ['gather and scatter', '1.00'],
        ['these ten', '0.50', (4 ** 0.1).toFixed(2), '0.90'],
        ['all families', '0.50', (4 ** (1 / 11)).toFixed(2), '0.90'],
      ]),
    );
    expect(tableOf(stdout, 'With no row counted above 2')).toContainEqual([
      'these ten',
      '0.50',
      (2 ** 0.1).toFixed(2),
      '0.90',
    ]);
    expect(tableOf(stdout, 'Untuned inputs, by kind')).toContainEqual(['scan', '2.00', '0.13']);
    expect(tableOf(stdout, 'Beside the ratios, cold')).toContainEqual([
      'scan',
      '1.75',
      '1.50',
      '1.25',
      '80%',
      '25.00 µs',
    ]);
    expect(
      tableOf(stdout, 'Targets')
        .slice(1)
        .map((cells) => cells[4]),
    ).toEqual(['not measured', '1.15×', 'not measured', 'not measured', '1.00×', '0.90×', '0.13×', '1.00×']);
    expect(readFileSync(join(cwd, 'out.svg'), 'utf8').match(/<circle/g)).toHaveLength(17);
  });

  test('holds the further families to their own peers and targets, with capped rows', async () => {
    const search = (key_type, sorted_needles) => ({ algo: 'device_binary_search', key_type, sorted_needles });
    const [ofOne, ofRows] = ['air_topk', 'rows'].map((subalgo) => ({ algo: 'topk', subalgo }));
    const ratios = [
      [search('i8', false), 8],
      [search('i32', false), 0.5],
      [search('i8', true), 1.5],
      [ofOne, 0.8],
    ];
    const cwd = savePart(scratchFolder(), [...ratios, [ofRows, 0]]);
    writeFileSync(join(cwd, 'cub.json'), cubFile(ratios.map(([meta, ratio]) => [meta, 1000 * ratio])));
    writeFileSync(join(cwd, 'torch.json'), cubFile([[ofRows, 3000]]));
    const { stdout } = await peers(cwd, '--scoreboard', '--saved');
    expect(tableOf(stdout, 'With every row as it is').slice(-5)).toEqual([
      ['these ten'],
      ['bounds', (6 ** (1 / 3)).toFixed(2)],
      ['top-k', '0.80'],
      ['top-k of rows', '3.00'],
      ['all families', ((6 ** (1 / 3) * 0.8 * 3) ** (1 / 3)).toFixed(2)],
    ]);
    expect(
      tableOf(stdout, 'Targets')
        .slice(-4)
        .map((cells) => cells.slice(4)),
    ).toEqual([
      ['1.00×', 'least met'],
      ['1.50×', 'target met'],
      ['0.80×', 'least met'],
      ['2.00×', 'target met'],
    ]);
  });

  test('takes the mean of hundreds of rows', async () => {
    const rows = Array.from({ length: 400 }, (_, at) => [select('flag', `t${at}`), 9]);
    const { stdout } = await peers(savePart(scratchFolder(), rows), '--scoreboard', '--saved');
    expect(tableOf(stdout, 'With every row as it is')).toContainEqual(['select', '9.00']);
    expect(tableOf(stdout, 'Beside the ratios, cold')).toContainEqual(['select', '80%', '25.00 µs']);
  });

  test('refuses parts of two cards, and a part whose sides were timed in two ways', async () => {
    const [mixed, unlike] = [saveAll(), saveAll()];
    savePart(join(mixed, 'untuned'), [[sortOfWords, 1]], { name: 'Other GPU' });
    save(join(unlike, 'small'), [row(sortOfWords)], cubFile([[sortOfWords, 1000]], 2 ** 24, true));
    expect((await peers(mixed, '--scoreboard', '--saved')).stderr).toContain('small on Test GPU, untuned on Other GPU');
    expect((await peers(unlike, '--scoreboard', '--saved')).stderr).toContain("is queued, cold, but CUB's is packed");
  });

  test.each([
    [['--parts', 'cold,tiny'], '--parts takes some of cold,small,untuned,defaults,page,chrome, not "tiny"'],
    [['--parts', 'cold', '--saved'], 'takes no --parts'],
    [['--scoreboard', '--saved'], 'has no results'],
  ])('refuses %j', async (args, message) => {
    expect(await peers(scratchFolder(), ...args)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
