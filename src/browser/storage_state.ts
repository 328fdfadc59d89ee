/** The cookies, local storage and databases that Playwright's `storageState()` saves. */
import { readFileSync } from "node:fs";
import * as z from "zod";
import { fileError } from "../errors.ts";
import { parseJson, validate } from "../store/files.ts";
import { databaseSchema, restoreDatabases } from "./indexed_db.ts";
import type { Page } from "./page.ts";

const cookieSchema = z.object({
  name: z.string(),
  value: z.string(),
  domain: z.string().min(1),
  path: z.string().default("/"),
  // Playwright writes -1 for a session's cookie.
  expires: z.number().optional().transform((time) => time === -1 ? undefined : time),
  httpOnly: z.boolean().optional(),
  secure: z.boolean().optional(),
  sameSite: z.enum(["Strict", "Lax", "None"]).optional(),
});

const stateSchema = z.object({
  cookies: z.array(cookieSchema),
  origins: z.array(
    z.object({
      origin: z.string(),
      localStorage: z.array(z.object({ name: z.string(), value: z.string() })),
      indexedDB: z.array(databaseSchema).default([]),
    }),
  ).default([]),
});

export type StorageState = z.infer<typeof stateSchema>;

export function readStorageState(path: string): StorageState {
  try {
    return validate(stateSchema, parseJson(readFileSync(path), path), path);
  } catch (error) {
    throw fileError("read", path, error);
  }
}

export async function applyStorageState(page: Page, { cookies, origins }: StorageState): Promise<void> {
  if (cookies.length > 0) await page.session.send("Network.setCookies", { cookies });
  await page.callFirst((origins) => {
    for (const { name, value } of origins.find(({ origin }) => origin === location.origin)?.localStorage ?? []) {
      localStorage.setItem(name, value);
    }
  }, origins.map(({ origin, localStorage }) => ({ origin, localStorage })));
  if (origins.every(({ indexedDB }) => indexedDB.length === 0)) return;
  await page.callFirst(
    restoreDatabases,
    Object.fromEntries(origins.map(({ origin, indexedDB }) => [origin, indexedDB])),
  );
}
