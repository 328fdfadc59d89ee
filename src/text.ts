/** Small tools for text. A user's text is quoted and cut short, so that it reads as data. */

function cut(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "") + "…";
}

/** Text that cannot break its line or drive a terminal. */
export function oneLine(text: string, limit: number = Infinity): string {
  return cut(text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " "), limit);
}

export function quote(text: string, limit: number = 60): string {
  return JSON.stringify(oneLine(text, limit));
}

/** Two values cut short so as to show where they first differ, and where they last do. */
export function cutPair(from: string, to: string, limit: number): [string, string] {
  const [shorter, longer] = [Math.min(from.length, to.length), Math.max(from.length, to.length)];
  if (longer <= limit) return [oneLine(from), oneLine(to)];
  let same = 0, sameAtEnd = 0;
  while (same < shorter && from[same] === to[same]) same++;
  while (same + sameAtEnd < shorter && from.at(-1 - sameAtEnd) === to.at(-1 - sameAtEnd)) sameAtEnd++;
  const context = Math.floor(limit / 6), half = Math.floor(limit / 2);
  const tail = (text: string, start: number): string =>
    start > 0 ? "…" + text.slice(start).replace(/^[\udc00-\udfff]/, "") : text;
  const part = (text: string): string => {
    const end = text.length - sameAtEnd, start = same > half ? same - 2 * context : 0;
    if (end - start < limit - 1 || text.length - start < limit) return oneLine(tail(text, start), limit);
    const first = oneLine(tail(text, same > context ? same - context : 0), half);
    return first + oneLine(tail(text, Math.min(text.length, end + context) - half + 1).slice(1), half);
  };
  return [part(from), part(to)];
}

export function plural(count: number, one: string, many: string = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** The first few of a list that has `total` items in all, and a count of the rest. */
export function listFirst(
  items: string[],
  limit: number,
  separator: string = ", ",
  total: number = items.length,
): string {
  const shown = items.slice(0, limit);
  return [...shown, ...total > shown.length ? [`and ${total - shown.length} more`] : []].join(separator);
}

/** A share that is never rounded down to nothing. */
export function percent(value: number): string {
  return value > 0 && value < 0.01 ? "under 0.01%" : `${Number(value.toFixed(2))}%`;
}

/** Levenshtein's distance, a row at a time. */
function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, at) => at);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + Number(a[i] !== b[j])));
    row = next;
  }
  return row[b.length];
}

/** The candidate that a mistyped word most likely meant. */
export function nearest(word: string, candidates: string[]): string | undefined {
  const typed = word.slice(0, 200).toLowerCase();
  const distances = candidates.map((candidate) => editDistance(typed, candidate.toLowerCase()));
  return candidates[distances.indexOf(distances.reduce((a, b) => Math.min(a, b), Infinity))];
}
