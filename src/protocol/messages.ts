import type { Params } from '../api/params.js';
import type { Selection } from '../plan/selection.js';
import type { Settings } from '../plan/settings.js';
import type { CeilingKind } from './ceiling.js';
import type { DeviceRequest } from './device-request.js';
import type { Ending } from './ending.js';
import type { Browser, HostFacts } from './host-facts.js';
import type { AdapterInfo, Identity } from './identity.js';
import type { DeviceFacts, Machine } from './machine.js';
import type { MeasureOptions, Progress } from './measurer.js';
import type { OutputRules, OutputsAnswer } from './outputs.js';
import type { PluginSource } from './plugin-source.js';
import type { SensorFacts } from './readings.js';
import type { Both, Round, RoundEndings } from './round.js';

/** The worker found no adapter. */
export interface Refusal {
  readonly machine?: undefined;
  readonly names: readonly string[];
  readonly loadError?: string;
}

interface Offer {
  /** The adapter's, of which the device may lack some. */
  readonly offeredFeatures: readonly string[];
}

/** `names` are all the adapters that the worker's driver offers. */
export type Opening = (Offer & { readonly machine: Machine; readonly names: readonly string[] }) | Refusal;

/** A row, as a worker is told to measure it. */
export interface RowRequest {
  readonly id: string;
  readonly plugin?: string;
  /** Whether it is of the plan that `ab` compares with, which has the same ids. */
  readonly isBase?: boolean;
  /** Whether each round of `ab` loads its plugin again. */
  readonly loadsAnew?: boolean;
  readonly settings: Settings;
  readonly params?: Params;
}

/** What a row's code goes by when it throws late. */
export const traceIdOf = ({ id, isBase }: Pick<RowRequest, 'id' | 'isBase'>): string => (isBase ? `BASE\n${id}` : id);

/** What a browser or Deno has. */
export interface Survey {
  readonly browser: Browser;
  /** The one that it prefers comes first. */
  readonly adapters: readonly AdapterInfo[];
  /** Why there is none. */
  readonly problem?: string;
}

/** One adapter of a survey, with what the command knows of it and a page does not. */
export interface Adoption {
  readonly index: number;
  readonly identity: Identity;
  readonly host: HostFacts;
  readonly sensors: SensorFacts;
}

/** How a worker comes by its device. Node's finds its own. A page's describes its adapters, and is told which to take. */
export interface Openers {
  open(request: { choice: string | undefined; device: DeviceRequest }): Promise<Opening>;
  survey(request: undefined): Promise<Survey>;
  adopt(adoption: Adoption): Promise<DeviceFacts & Offer>;
}

/** What the worker does on request, one request at a time. */
export interface Methods extends Openers {
  plan(request: { sources: readonly PluginSource[]; selection: Selection; isBase?: boolean }): Promise<void>;
  measure(
    request: RowRequest & Pick<MeasureOptions, 'keepsSetUp' | 'comingParams'> & { comingRows?: readonly RowRequest[] },
  ): Promise<Ending>;
  round(request: { entries: Both<RowRequest>; round: Round }): Promise<RoundEndings>;
  outputs(request: { entries: Both<RowRequest>; rules: OutputRules }): Promise<OutputsAnswer>;
  ceiling(kind: CeilingKind): Promise<Ending>;
}

export type RequestOf<Name extends keyof Methods> = Parameters<Methods[Name]>[0];
export type ReplyOf<Name extends keyof Methods> = Awaited<ReturnType<Methods[Name]>>;

export interface Request {
  readonly method: keyof Methods;
  readonly argument: unknown;
}

/** Whose code threw. */
export interface Culprit {
  /** Where the runtime knows. */
  readonly rowId?: string;
  /** Where it can only guess. */
  readonly suspectId?: string;
}

export type Message =
  | { readonly type: 'reply'; readonly value: unknown }
  | { readonly type: 'progress'; readonly progress: Progress }
  /** An error that nothing caught. The worker is of no further use. */
  | ({ readonly type: 'fault'; readonly reason: string } & Culprit);
