import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { configDefaults, defineConfig, mergeConfig } from 'vitest/config';

const source = (path) => fileURLToPath(new URL(path, import.meta.url));

// A driver is chosen as a process starts, and the projects depend on it, so this cannot wait for a set-up file.
const { adapter, environment } = JSON.parse(
  execFileSync(process.execPath, [source('bin/run.js'), 'setup', '--json'], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  }),
);

// A subgroup of lavapipe is one SIMD vector of 32-bit lanes, and its width can be chosen.
const isLavapipe = adapter.name.includes('llvmpipe');
const subgroupsOf = (lanes) => (isLavapipe ? { LP_NATIVE_VECTOR_WIDTH: String(32 * lanes) } : {});

// These start many programs, compile many kernels, or wait for signals and time limits. `npm run test:slow` runs them, with the other subgroup sizes.
const SLOW = [
  'test/ab/{apart,command,dependencies,edits,kernels,watch}.test.ts',
  'primitives/test/{blocks,sort-crowds,stand-ins,tables}.test.ts',
  'test/benchmarks/{peers,scoreboard}.test.ts',
  'test/examples/examples.test.ts',
  'test/plugins/{faults,guide,input-order,manage,secrets,tuning}.test.ts',
  'test/files/commands.test.ts',
  'test/record/{features,script}.test.ts',
  'test/released/*.test.ts',
  'test/run/{faults,interrupt,sharing,units}.test.ts',
  'test/{replay,selftest,shader,tune}/command.test.ts',
];

export const shared = defineConfig({
  plugins: [
    {
      name: 'wgsl-as-text',
      transform: (code, id) => (id.endsWith('.wgsl') ? `export default ${JSON.stringify(code)};` : undefined),
    },
  ],
  resolve: {
    alias: [
      { find: /^primbench$/, replacement: source('src/platforms/node/index.ts') },
      { find: /^@?primbench\/primitives$/, replacement: source('primitives/src/index.ts') },
    ],
  },
  test: {
    testTimeout: 300_000,
    hookTimeout: 300_000,
    // Node loads the build itself, so that a test and the command that it runs share its modules.
    server: { deps: { external: [/\/dist\/(src|primitives|plugins)\//] } },
    setupFiles: [source('test/support/slow-polling.ts')],
    env: {
      ...environment,
      // An empty data folder keeps the developer's own plugins out of the tests.
      PRIMBENCH_DATA_DIR: source('node_modules/.cache/empty-data'),
      // The tests' kernels run on little data, so lavapipe's optimiser costs more than it saves.
      GALLIVM_PERF: 'nopt',
      // A GPU's driver compiles fast enough for every case.
      TEST_ALL_CASES: process.env.TEST_ALL_CASES ?? (adapter.is_software ? '0' : '1'),
    },
  },
});

// With `extends`, each project would load this file again, and so look for the adapter again.
const project = (name, test) => mergeConfig(shared, { test: { name, ...test } });

export default defineConfig({
  test: {
    // The default leaves a core free, which on two cores doubles the time.
    maxWorkers: availableParallelism(),
    projects: [
      project('main', {
        include: ['{,primitives/}test/**/*.test.ts'],
        exclude: [...configDefaults.exclude, 'test/{install,systems,tools}/**', ...SLOW],
        env: subgroupsOf(8),
      }),
      project('slow', { include: SLOW, env: subgroupsOf(8) }),
      ...(isLavapipe ? [4, 16] : []).map((lanes) =>
        project(`subgroups-${lanes}`, {
          include: ['primitives/test/{select,lanes}.test.ts', 'test/drivers/subgroups.test.ts'],
          env: subgroupsOf(lanes),
        }),
      ),
    ],
  },
});
