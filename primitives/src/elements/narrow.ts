// The types of less than a word bring the code that writes part of one, so a page that has none of them does not pay for it.
import { writeInWord } from '../support/write-in-word.js';
import type { ElementType } from './element-type.js';
import * as integers from './integers.js';

export const narrow = (type: ElementType<number>): ElementType<number> => ({ ...type, writeInWord });

export const i8 = /* @__PURE__ */ narrow(integers.i8);
export const u8 = /* @__PURE__ */ narrow(integers.u8);
export const i16 = /* @__PURE__ */ narrow(integers.i16);
export const u16 = /* @__PURE__ */ narrow(integers.u16);
