import type { Rule } from './setting-rules.js';

/** All that is known of one setting. Its flag is its name in kebab case, and its key in a result that in snake case. */
export interface Setting<T = unknown> {
  /** Absent where the value follows from other settings or from the adapter, and cannot be given. */
  readonly rule?: Rule<T>;
  readonly default: T;
  /** The default under `--quick`. */
  readonly quick?: T;
  /** The most that a default may be on a lesser adapter. */
  readonly caps?: Readonly<Partial<Record<'software' | 'integrated' | 'phone', number>>>;
  readonly flag?: {
    /** Stands for the value in the help. A switch has none. */
    readonly value?: string;
    readonly help: string;
    /** Where the default is not simply a number. */
    readonly defaultText?: string;
    /** `runOnly`: a measuring flag that `tune` lacks. */
    readonly group?: 'runOnly' | 'output';
  };
  /** Whether a plugin may give its own default. */
  readonly byPlugin?: true;
  /**
   * Two runs match only if they agree in `work`, which says what is measured, and in `method`, which says how. A
   * search goes on only with the same `work`. A result has those and `patience` for each plugin, and `run` once.
   */
  readonly role: 'work' | 'method' | 'patience' | 'run';
  /** Its key in a result, where that is not its name. */
  readonly key?: string;
  /** Whether a result leaves it out at its default. */
  readonly isOptional?: true;
}

export type Table = Readonly<Record<string, Setting>>;

type ValueOf<Entry extends Setting> = Entry['rule'] extends Rule<infer T> ? T : Entry['default'];

/** A value for each setting of a table. */
export type Values<T extends Table> = { readonly [Name in keyof T]: ValueOf<T[Name]> };

/** The names of the settings that have such a part. */
export type NamesWith<T extends Table, Part extends keyof Setting> = {
  [Name in keyof T]: Part extends keyof T[Name] ? Name : never;
}[keyof T];

const words = (name: string, gap: string): string => name.replace(/[A-Z]/g, (capital) => gap + capital.toLowerCase());

export const flagOf = (name: string): string => words(name, '-');
export const keyOf = (name: string, { key }: Setting): string => key ?? words(name, '_');

/** One part of each setting that has it, by the setting's name. */
export function columnOf<Part extends keyof Setting>(
  table: Table,
  part: Part,
): Record<string, NonNullable<Setting[Part]>> {
  const cells = Object.entries(table).map(([name, setting]) => [name, setting[part]] as const);
  return Object.fromEntries(
    cells.filter((cell): cell is [string, NonNullable<Setting[Part]>] => cell[1] !== undefined),
  );
}

/** The values of the settings that have these roles, by their keys in a result. */
export function recordOf(table: Table, values: object, roles: readonly Setting['role'][]): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(table).flatMap(([name, setting]) => {
      const value: unknown = Reflect.get(values, name);
      const isLeftOut = !roles.includes(setting.role) || (setting.isOptional && value === setting.default);
      return isLeftOut ? [] : [[keyOf(name, setting), value]];
    }),
  );
}
