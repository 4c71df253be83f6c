import type { Reading } from '../codegen/read.js';
import type { Operand } from '../codegen/shape.js';
import type { Writing } from '../codegen/write.js';
import type { Accessing } from '../iterators/accesses.js';
import type { Sequence } from '../iterators/sequence.js';
import type { Passing } from '../launch/arguments.js';

/** How a call checks, passes, reads and writes one kind of sequence. Each layer that asks knows only its own share. */
export type Fusion = Accessing & Passing & Reading & Writing;

export type SequenceOf<Kind> = Sequence & { readonly kind: Kind };
export type OperandOf<Kind> = Operand & { readonly kind: Kind };
