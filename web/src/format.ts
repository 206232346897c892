export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const percent = (fraction: number): string => `${Math.round(100 * fraction)}%`;

/** As a player shows it. */
export function clock(seconds: number): string {
  return new Date(seconds * 1000)
    .toISOString()
    .slice(11, 19)
    .replace(/^00:0?|^0/, "");
}

export function fileSize(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9
    ? `${Number((bytes / 1e6).toPrecision(3))} MB`
    : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** Dates are those of the camera's clock, so no time zone may shift them. */
function dateText(date: string, options: Intl.DateTimeFormatOptions): string {
  return new Date(date.slice(0, 10)).toLocaleDateString("en-GB", { ...options, timeZone: "UTC" });
}

export const day = (date: string): string => dateText(date, { dateStyle: "medium" });
export const month = (date: string): string => dateText(date, { month: "long", year: "numeric" });
