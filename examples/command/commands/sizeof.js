// A plugin can add oclif commands: primbench plugins install examples/command && primbench sizeof i128
import { Args, Command } from '@oclif/core';
import { f64, half, i128, u8, u32 } from 'primbench';

const sizes = new Map([u8, half, u32, f64, i128].map(({ name, size }) => [name, size]));

export default class Sizeof extends Command {
  static summary = "Print an element type's size in bytes.";
  static args = { type: Args.string({ required: true, options: [...sizes.keys()] }) };

  async run() {
    const { args } = await this.parse(Sizeof);
    this.log(String(sizes.get(args.type)));
  }
}
