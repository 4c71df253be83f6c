// Runs the built commands in the test's own process, which pool each the start of Node and the loading of its modules.
// Use `primbench` of cli.ts where the process is the point: signals, pipes, terminals, a plugin that adds a command or
// is edited between two commands, and --stack, which stays on.
import { Console } from 'node:console';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from './cli.js';
import { scriptedRuntime } from './scripted-runtime.js';

/** The command that is running: what it has printed, and the script of its rows. */
let running;
let queue = Promise.resolve();
let loading;

function capture(name) {
  const write = process[name].write.bind(process[name]);
  process[name].write = (text, ...rest) => {
    if (!running) return write(text, ...rest);
    running[name] += text;
    rest.find((each) => typeof each === 'function')?.();
    return true;
  };
}

async function load() {
  const [oclif, { BaseCommand }, connection, clock] = await Promise.all([
    import('@oclif/core'),
    import('../../dist/src/host/cli/base-command.js'),
    import('../../dist/src/host/runtimes/connection.js'),
    import('../../dist/src/host/run/command-clock.js'),
  ]);
  oclif.settings.enableAutoTranspile = false;
  ['stdout', 'stderr'].forEach(capture);
  // A command that has loaded plugins calls it without a code, shortly after its end.
  process.exit = (code) => void (code !== undefined && (process.exitCode = code));

  const open = BaseCommand.prototype.runtime;
  BaseCommand.prototype.runtime = async function (flags) {
    const real = await open.call(this, flags);
    return running.isScripted ? scriptedRuntime(running.script, [], connection).runtime : real;
  };
  const root = fileURLToPath(new URL('../..', import.meta.url));
  return (args) => {
    clock.discount(clock.commandSecs());
    return oclif.run(args, { root, userPlugins: false }).catch(oclif.handle);
  };
}

async function runAlone(args, { cwd = scratchFolder(), env, input = '', ...rest }) {
  const outer = { cwd: process.cwd(), env: { ...process.env }, console };
  const stdin = Object.getOwnPropertyDescriptor(process, 'stdin');
  Object.assign(process.env, { NO_COLOR: '1' }, env);
  try {
    const run = await (loading ??= load());
    process.chdir(cwd);
    Object.defineProperty(process, 'stdin', { get: () => Readable.from([Buffer.from(input)]) });
    globalThis.console = new Console(process.stdout, process.stderr);
    running = { stdout: '', stderr: '', ...rest };
    await run(args);
    const [stdout, stderr] = [running.stdout, running.stderr].map((text) => text.replace(/\n$/, ''));
    return { exitCode: process.exitCode ?? 0, stdout, stderr };
  } finally {
    running = process.exitCode = undefined;
    globalThis.console = outer.console;
    Object.defineProperty(process, 'stdin', stdin);
    process.chdir(outer.cwd);
    for (const name of Object.keys(process.env)) if (!(name in outer.env)) Reflect.deleteProperty(process.env, name);
    Object.assign(process.env, outer.env);
  }
}

/** Runs a command with its real runtime, after those before it. It takes `cwd`, `env` and `input`, as `primbench` does. */
export function inProcess(args, options = {}) {
  const result = queue.then(() => runAlone(args, options));
  queue = result.catch(() => {});
  return result;
}

/** As `inProcess`, but without a GPU. Each row is measured and verified, unless a `script` of `scriptedRuntime` is given. */
export const scripted = (args, options = {}) => inProcess(args, { ...options, isScripted: true });
