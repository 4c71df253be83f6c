// `npm start`: prepares a fresh clone, gets an adapter if the command needs one, and runs the command.
import './prepare.js';
import { spawnSync } from 'node:child_process';

const args = process.argv.slice(2);
if (['run', 'tune', 'devices'].includes(args[0]) && !args.includes('--help') && !args.includes('--dry')) {
  // If this fails, it has said how to get a driver, and the command reports the missing adapter.
  const { status, signal } = spawnSync(process.execPath, ['bin/run.js', 'setup', '--json'], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  if (signal || status === 130) process.exit(130);
}
await import('../bin/run.js');
