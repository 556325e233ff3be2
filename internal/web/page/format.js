// Numbers and times as people read them.

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export const whole = (n) => Math.round(n).toLocaleString("en");
export const count = (n) => (n < 10 ? String(Math.round(n * 10) / 10) : n < 10_000 ? whole(n) : compact.format(n));
export const clock = (time) => new Date(time).toLocaleTimeString("en-GB");

export function bytes(n) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  let unit = 0;
  for (; n >= 1000 && unit < units.length - 1; unit++) n /= 1024;
  return `${threeDigits.format(n)} ${units[unit]}`;
}

export function duration(seconds) {
  if (seconds > 0 && seconds < 1) return `${Math.ceil(seconds * 1000)} ms`;
  const [size, unit] = [[86400, "d"], [3600, "h"], [60, "min"]].find(([size]) => seconds >= 2 * size) ?? [1, "s"];
  const n = seconds / size;
  return `${n < 10 ? Math.round(n * 10) / 10 : Math.round(n)} ${unit}`;
}
