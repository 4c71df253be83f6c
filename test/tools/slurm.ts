import { execa } from 'execa';
import { randomBytes } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { scratchFolder } from '../support/cli.js';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Slurm listens on the address of the host's name. Where that is not loopback, the daemons get a name that is. */
async function onLoopback() {
  const { address } = await lookup(hostname(), 4).catch(() => ({ address: '' }));
  if (address.startsWith('127.')) return { host: hostname().split('.')[0], address, wrapper: [] };
  const wrapper = ['unshare', '--uts', 'sh', '-c', 'hostname localhost && exec "$@"', 'sh'];
  return { host: 'localhost', address: '127.0.0.1', wrapper };
}

/** A cluster of one node with one GPU, which is a stand-in. It ends with the test. Gives what its commands need. */
export async function startSlurm() {
  const folder = scratchFolder();
  const at = (name: string) => join(folder, name);
  const { host, address, wrapper } = await onLoopback();
  const { username } = userInfo();
  const settings = [
    ...['ClusterName=test', `SlurmctldHost=${host}(${address})`, `SlurmUser=${username}`, `SlurmdUser=${username}`],
    ...[`SlurmctldPort=${await freePort()}`, `SlurmdPort=${await freePort()}`],
    'CommunicationParameters=NoCtldInAddrAny,NoInAddrAny',
    // A requeued task waits until its credential has expired, which by default takes two minutes.
    `AuthInfo=socket=${at('munge.socket')},cred_expire=10`,
    ...[`StateSaveLocation=${at('state')}`, `SlurmdSpoolDir=${at('spool')}`],
    ...[`SlurmctldPidFile=${at('slurmctld.pid')}`, `SlurmdPidFile=${at('slurmd.pid')}`],
    ...['ProctrackType=proctrack/linuxproc', 'TaskPlugin=task/none', 'SelectType=select/cons_tres', 'MpiDefault=none'],
    ...['SchedulerParameters=batch_sched_delay=0,sched_interval=1', 'SlurmdParameters=config_overrides', 'KillWait=5'],
    ...['GresTypes=gpu', `NodeName=node NodeHostname=${host} NodeAddr=${address} CPUs=2 Gres=gpu:1`],
    'PartitionName=all Nodes=node Default=YES',
  ];
  for (const name of ['state', 'spool']) mkdirSync(at(name));
  writeFileSync(at('slurm.conf'), `${settings.join('\n')}\n`);
  writeFileSync(at('gres.conf'), 'Name=gpu File=/dev/null\n');
  writeFileSync(at('munge.key'), randomBytes(128), { mode: 0o600 });

  const env = { SLURM_CONF: at('slurm.conf') };
  const daemons = [];
  const start = (...[program, ...args]: string[]) => daemons.push(execa(program!, args, { env, reject: false }));
  const stopped = () => daemons.filter(({ pid, exitCode }) => pid === undefined || exitCode !== null);
  const state = async () => {
    for (const daemon of stopped()) return (await daemon).message;
    return (await execa({ env, reject: false })`sinfo --noheader --format=%T`).stdout;
  };
  onTestFinished(async () => {
    await execa({ env, reject: false, timeout: 10_000 })`scancel --partition=all`;
    for (const daemon of daemons.toReversed()) await (daemon.kill(), daemon);
  });
  const files = ['key', 'pid', 'seed'].map((kind) => `--${kind}-file=${at(`munge.${kind}`)}`);
  start('munged', '--foreground', '--force', `--socket=${at('munge.socket')}`, ...files);
  await expect.poll(() => existsSync(at('munge.socket')) || state()).toBe(true);
  start(...wrapper, 'slurmctld', '-D');
  start(...wrapper, 'slurmd', '-D', '-N', 'node');
  await expect.poll(state).toBe('idle');
  return { env, pids: daemons.map(({ pid }) => pid) };
}
