// What someone waits for who makes only a few calls, against one run of the `odiff` command.
import { setTimeout as sleep } from "node:timers/promises";
import type { Pair } from "./pairs.ts";
import { formatTimes, race, type Times } from "./race.ts";
import { elapsedMs, printTable } from "./stats.ts";
import { diffCommand, floorCommand, odiffCommand, type Setup, startServer } from "./tools.ts";

const SERVERS = 5;

async function firstCalls(setup: Setup, pair: Pair, idleMs: number): Promise<Times> {
  const odiff = odiffCommand(setup), ours: number[] = [], theirs: number[] = [];
  while (ours.length < SERVERS) {
    const server = await startServer(setup);
    await sleep(idleMs);
    ours.push(await elapsedMs(() => server.run(pair)).finally(server.stop));
    theirs.push(await elapsedMs(() => odiff.run(pair)));
  }
  return new Map([["onionskin", ours], ["odiff", theirs]]);
}

async function withImages(setup: Setup, pair: Pair, runs: number): Promise<Times> {
  const server = await startServer(setup, { images: true });
  await sleep(3000);
  return await race([server, odiffCommand(setup)], pair, runs).finally(server.stop);
}

export async function printCold(setup: Setup, pair: Pair, runs: number): Promise<void> {
  const rows: [what: string, times: Times, target: string][] = [
    [
      "`onionskin diff`, the bundle under Deno",
      await race([diffCommand(setup), odiffCommand(setup)], pair, runs),
      "2.5",
    ],
    [
      "The same, of a file with itself",
      await race([diffCommand(setup), odiffCommand(setup)], { ...pair, target: pair.source }, runs),
      "1.5",
    ],
    ["Floor: Deno, with `node:zlib` loaded", await race([floorCommand(true), odiffCommand(setup)], pair, runs), ""],
    ["Floor: that, inflating both files", await race([floorCommand(false), odiffCommand(setup)], pair, runs), ""],
    [
      "Floor: that, for a file with itself",
      await race([floorCommand(false), odiffCommand(setup)], { ...pair, target: pair.source }, runs),
      "",
    ],
    ["A server's first call, 3 s after `initialize`", await firstCalls(setup, pair, 3000), "1.5"],
    ["The same, straight after `initialize`", await firstCalls(setup, pair, 0), ""],
    ["A call with `images: true`", await withImages(setup, pair, runs), "2"],
  ];
  console.log(`On ${pair.name}, against the odiff command:\n`);
  printTable([
    ["What", "onionskin", "odiff", "Target"],
    ...rows.map((
      [what, times, target],
    ) => [what, formatTimes(times, "onionskin"), formatTimes(times, "odiff"), target]),
  ]);
}
