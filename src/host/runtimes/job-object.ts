// A job object of Windows holds a process and all that it starts, and can end them when its handle closes.
// `taskkill /t` goes by parents' ids, which Windows reuses, so it also ends strangers whose parent has ended.
import { createRequire } from 'node:module';
import type * as Koffi from 'koffi';
import { UsageError } from '../../base/errors.js';

type Handle = bigint | null;

const PROCESS_TERMINATE = 0x1;
const PROCESS_SET_QUOTA = 0x100;
const KILL_ON_JOB_CLOSE = 0x2000;
/** The class and the layout of JOBOBJECT_EXTENDED_LIMIT_INFORMATION, in 64 bits. */
const LIMITS = { infoClass: 9, bytes: 144, flagsAt: 16 };

export interface JobObject {
  add(pid: number): void;
  /** Ends its processes. So does the end of ours, however that comes. */
  close(): void;
}

/** It is loaded late, since only Windows needs it. An install with --omit=optional lacks its binary. */
function loadKoffi(): typeof Koffi {
  try {
    return createRequire(import.meta.url)('koffi') as typeof Koffi;
  } catch {
    throw new UsageError('The package koffi does not load. Install primbench again, with --include=optional.');
  }
}

export function createJobObject(): JobObject {
  const kernel = loadKoffi().load('kernel32.dll');
  const create = kernel.func('void *CreateJobObjectW(void *security, void *name)');
  const configure = kernel.func('int SetInformationJobObject(void *job, int infoClass, void *info, uint32_t bytes)');
  const open = kernel.func('void *OpenProcess(uint32_t access, int inherit, uint32_t pid)');
  const assign = kernel.func('int AssignProcessToJobObject(void *job, void *process)');
  const close = kernel.func('int CloseHandle(void *handle)');

  let job = create(null, null) as Handle;
  const limits = Buffer.alloc(LIMITS.bytes);
  limits.writeUInt32LE(KILL_ON_JOB_CLOSE, LIMITS.flagsAt);
  configure(job, LIMITS.infoClass, limits, limits.length);
  return {
    add(pid) {
      const member = open(PROCESS_TERMINATE | PROCESS_SET_QUOTA, 0, pid) as Handle;
      assign(job, member);
      close(member);
    },
    close() {
      if (job) close(job);
      // Windows reuses the values of handles too.
      job = null;
    },
  };
}
