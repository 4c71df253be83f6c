import { expect, test } from 'vitest';
import { onNode, runCalls } from './library/run-calls.js';

test('every call is right with subgroups of 64 lanes, whichever threads share one', async () => {
  const { traits } = await runCalls(onNode(), { lengths: [9001], lanes: 64, silentTiles: 3 });
  expect(traits.grouping).toEqual({ kind: 'full', lanes: 64 });
});

test('calls are right where lavapipe claims more lanes than it runs', async () => {
  const job = { lengths: [9001], only: '^(inclusiveScan|reduceByKey|selectIf|sort) of u32' };
  const { traits } = await runCalls(onNode({ LP_NATIVE_VECTOR_WIDTH: '1024' }), job);
  expect(traits).toMatchObject({ subgroupMaxSize: 32, grouping: { kind: 'portable' } });
});
