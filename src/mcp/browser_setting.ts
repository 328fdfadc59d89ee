import type { Access } from "../browser/access.ts";

/** What every browser tool works within. A client can set none of it. */
export interface BrowserSetting {
  root: string;
  browserPath?: string;
  noSandbox?: boolean;
  allowDirs?: string[];
  access: Access;
}
