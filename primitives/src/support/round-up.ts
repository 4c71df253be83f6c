export const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;
