// Puts the select kernel together from its parts, for one attempt at one partition.
import { u32 } from '../../elements/integers.js';
import { roundUp } from '../../base/round-up.js';
import { Program } from '../kernel/program.js';
import { Body } from '../kernel/site.js';
import { constants } from '../kernel/template.js';
import { writeItems } from '../kernel/write.js';
import { deviceLeaves, readAccesses } from '../sequence.js';
import { declareColumn, itemsInPack } from './columns.js';
import { lanesOf, MOST_HELD_WORDS, type SelectConfig, tileOf } from './config.js';
import { carryFunctions, declareItems, declareKeeps, shuffleFunction } from './decider.js';
import portableGroups from './groups-portable.wgsl';
import subgroupGroups from './groups-subgroup.wgsl';
import { batchOf, isDecider, type Job, packOf } from './job.js';
import lookBack from './look-back.wgsl';
import mark from './mark.wgsl';
import type { Ending, Partition } from './partitions.js';
import rank from './rank.wgsl';
import select from './select.wgsl';

/** Words from one tile's state to the next: a cache line, since tiles that share one slow each other down. */
export const STATE_STRIDE = 32;
/** Polls of a silent tile before it is counted again. On a GPU that is some tens of microseconds. */
const PATIENCE = 128;

export function headerWords(job: Job): number {
  return roundUp(1 + Math.ceil(job.decider.type.size / 4), STATE_STRIDE);
}

export interface Launch {
  readonly partition: Partition;
  readonly attempt: Ending;
  readonly states: GPUBuffer;
  /** The word in `states` at which the partition's header starts. Its tiles' states follow. */
  readonly header: number;
}

function declareDataParts(program: Program, job: Job, config: SelectConfig, { partition, attempt }: Launch): void {
  const { ipt } = config;
  const leafSizes = deviceLeaves(readAccesses(job.decider)).map(({ type }) => type.size);
  const items = packOf(leafSizes.length > 0 ? Math.max(...leafSizes) : job.decider.type.size, ipt);
  const rounds = ipt / items;
  const decider = declareItems(program, 'decider', job, partition, items);
  const single = declareItems(program, 'single', job, partition, 1);
  const canHold = config.hold !== 0 && rounds * decider.words <= MOST_HELD_WORDS;
  const held = job.columns.map((column) => canHold && isDecider(job, column) && itemsInPack(column, ipt) === items);

  const context = { program, config, input: partition, output: attempt.output };
  job.columns.forEach((column, i) => declareColumn(context, `column${i}`, column, held[i] ? decider : undefined));
  const each = (call: string): string => job.columns.map((_, i) => `column${i}_${call};`).join(' ');
  const batch = held.includes(true) ? rounds : batchOf(rounds, decider.words, config.wif);
  program.add(
    constants({ DECIDER_PACK: items, DECIDER_ROUNDS: rounds, DECIDER_BATCH: batch }),
    String(decider),
    String(single),
    `fn columns_begin(tile: u32) { ${each('begin(tile)')} }`,
    `fn columns_finish(tile: u32, position: u32, kept: u32) { ${each('finish(tile, position, kept)')} }`,
  );
}

function finishFunction(program: Program, job: Job, { start, count }: Partition): string {
  const body = new Body();
  if (start + count < job.count) {
    body.add('leave_carry(kept);');
  } else {
    program.use(u32);
    const site = { program, body, coverage: { start: 0, count: 1 }, items: 1, pack: '0u' };
    writeItems(site, job.keptCount, { type: u32, items: () => () => 'kept' }, '1u');
  }
  return `fn finish_partition(kept: u32) {\n${body}\n}`;
}

export function selectProgram(device: GPUDevice, job: Job, config: SelectConfig, launch: Launch): Program {
  const { partition, attempt } = launch;
  const program = new Program(device);
  program.atomics('states', launch.states);
  program.parameter(partition.count, 'count');
  program.parameter(launch.header, 'header');
  program.parameter(attempt.leastCarry, 'least_carry');
  program.parameter(attempt.mostCarry, 'most_carry');
  declareKeeps(program, job);
  declareDataParts(program, job, config, launch);

  const [leastLanes, mostLanes] = lanesOf(device, config);
  if (config.subgroups) {
    program.enable('subgroups');
    program.add(subgroupGroups, shuffleFunction(job.decider.type));
  } else {
    program.add(portableGroups);
  }
  const settings = constants({
    THREADS: config.bs,
    TILE: tileOf(config),
    STAGE_WORDS: config.swt,
    MARK_WORDS: Math.ceil(config.ipt / 32),
    LEAST_LANES: leastLanes,
    MOST_LANES: mostLanes,
    WINDOW: Math.min(config.lb, config.bs),
    // A CPU runs few workgroups at once, so a silent tile there has seldom started.
    PATIENCE: device.adapterInfo.isFallbackAdapter ? 2 : PATIENCE,
    SILENT: config.silent,
    STATE_STRIDE,
    HEADER_WORDS: headerWords(job),
    COMPARES: job.compares,
    KEEPS_FIRST: job.compares && partition.start === 0,
    CONTINUES: partition.start > 0,
    TRIES_CHUNKS: partition.attempts.length > 1,
  });
  const finish = finishFunction(program, job, partition);
  program.add(settings, carryFunctions(job.decider.type), finish, select, mark, rank, lookBack);
  return program;
}
