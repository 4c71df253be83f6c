/** A value in the largest unit that keeps it at 1 or more. */
function scaled(value: number, units: readonly string[], digits: number): string {
  const rounded = Number(value.toPrecision(digits));
  const step = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log10(rounded) / 3)));
  const amount = rounded / 1000 ** step;
  return `${amount === 0 || amount >= 10 ** digits ? amount.toFixed(0) : amount.toPrecision(digits)} ${units[step]}`;
}

/** `91.24 µs` */
export function formatTime(nanoseconds: number): string {
  return scaled(nanoseconds, ['ns', 'µs', 'ms', 's'], 4);
}

/** `2.21 TB/s`, in powers of 1000 */
export function formatByteRate(bytesPerSecond: number): string {
  return scaled(bytesPerSecond, ['B/s', 'kB/s', 'MB/s', 'GB/s', 'TB/s', 'PB/s'], 3);
}

/** `368 G/s` */
export function formatItemRate(itemsPerSecond: number): string {
  return scaled(itemsPerSecond, ['/s', 'k/s', 'M/s', 'G/s', 'T/s', 'P/s'], 3);
}

/** `51.2 TFLOP/s` */
export function formatFlopRate(flopsPerSecond: number): string {
  return scaled(
    flopsPerSecond,
    ['', 'k', 'M', 'G', 'T', 'P'].map((prefix) => `${prefix}FLOP/s`),
    3,
  );
}

/** `0.25`, `1.20 G rays/s`. The prefix stands apart, since the unit may be any word. */
export function formatCounter({ value, unit }: { readonly value: number; readonly unit: string }): string {
  const size = Math.abs(value);
  const number = size < 1e4 ? String(Number(size.toPrecision(4))) : scaled(size, ['', 'k', 'M', 'G', 'T', 'P'], 3);
  return `${value < 0 ? '-' : ''}${number}${unit === '' || unit.startsWith('/') ? '' : ' '}${unit}`;
}

/** `128 MiB`, `1.5 GiB` */
export function formatSize(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const step = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log2(bytes) / 10)));
  return `${Number((bytes / 1024 ** step).toFixed(2))} ${units[step]}`;
}

/** `0.4%`, and whole numbers from 100 up */
export function formatPercent(percent: number): string {
  return `${percent.toFixed(Math.abs(percent) < 99.95 ? 1 : 0)}%`;
}

/** `+5.2%`, `-0.3%` */
export function formatChange(percent: number): string {
  const size = formatPercent(Math.abs(percent));
  return size === '0.0%' ? size : `${percent < 0 ? '-' : '+'}${size}`;
}

/** `4.2 s`, `3 min 5 s`, `2 h 10 min` */
export function formatDuration(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole < 60) return `${seconds < 9.95 ? seconds.toFixed(1) : whole} s`;
  const minutes = Math.floor(whole / 60);
  return minutes < 60 ? `${minutes} min ${whole % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
