// benchmarks/cub, built for the CPU against the stand-ins in cuda/.
import { execa } from 'execa';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { inProject } from '../support/peers.js';

const [sources, standIns] = [inProject('benchmarks/cub'), inProject('test/tools/cuda')];

/** Tests get the program's path from `inject('cub')`. */
export default async function setup(project) {
  const folder = mkdtempSync(join(tmpdir(), 'primbench-cub-'));
  const names = readdirSync(sources).filter((name) => name !== 'build');
  for (const name of names) {
    cpSync(join(sources, name), join(folder, name));
    for (const [, header] of readFileSync(join(sources, name), 'utf8').matchAll(/<((?:cub\/|thrust\/|cuda_).*h)>/g)) {
      mkdirSync(dirname(join(folder, header)), { recursive: true });
      writeFileSync(join(folder, header), '#include "cub.hpp"\n');
    }
  }
  cpSync(join(standIns, 'measure.cpp'), join(folder, 'measure.cu'));
  const build = ['NVCC=g++', `FLAGS=-std=c++17 -I. -I"${standIns}" -x c++`, 'LINK_FLAGS='];
  await execa('make', [`-j${availableParallelism()}`, ...build], { cwd: folder });
  project.provide('cub', join(folder, 'build/cub-bench'));
  return () => rmSync(folder, { recursive: true });
}
