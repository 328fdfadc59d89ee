/** Pictures that come as text, as design and browser servers return them. */
import { Buffer } from "node:buffer";
import { OnionskinError, shownPath } from "../errors.ts";
import { unquoted } from "../given_path.ts";

const DATA_URL = /^data:([^,]{0,200}),/i;
/** The signature of a PNG or a JPEG in base64, and more of it than a path would have. */
const BARE_BASE64 = /^(iVBORw0KGgo|\/9j\/)[A-Za-z0-9+/]{60}/;

/** One character for each byte. `decodeURIComponent` takes only bytes that are UTF-8. */
function percentDecoded(text: string): string {
  return text.replace(/%[0-9a-f]{2}/gi, (code) => String.fromCharCode(parseInt(code.slice(1), 16)));
}

/**
 * The file in a data URL or in bare base64; undefined for a path.
 *
 * @throws {OnionskinError} For a web address, since nothing is downloaded.
 */
export function inlineImage(given: string): Uint8Array | undefined {
  const text = unquoted(given);
  if (/^https?:\/\//i.test(text)) {
    // A signed link has its secret in the query.
    throw new OnionskinError(
      `Cannot read ${shownPath(text.split(/[?#]/, 1)[0])}: onionskin does not download pictures. ` +
        "Save it to a file first, as with `curl -o FILE URL`, and give that file's path.",
    );
  }
  if (BARE_BASE64.test(text)) return Buffer.from(text, "base64");
  const [header, type] = DATA_URL.exec(text) ?? [];
  if (!header) return undefined;
  return Buffer.from(percentDecoded(text.slice(header.length)), /; *base64 *$/i.test(type) ? "base64" : "latin1");
}
