/** The entry of the actions' steps: `main.ts STEP`. They live outside the binary, since they need the network. */
import process from "node:process";
import { OnionskinError } from "../src/errors.ts";
import { Job } from "./shared/job.ts";

const STEPS: Record<string, () => Promise<{ run: (job: Job) => Promise<void> }>> = {
  compare: () => import("./report/compare.ts"),
  publish: () => import("./report/publish.ts"),
  approve: () => import("./approve/answer.ts"),
  triage: () => import("./triage/advise.ts"),
};

const job = new Job(process.env);
try {
  await (await STEPS[process.argv[2]]()).run(job);
} catch (error) {
  if (!(error instanceof OnionskinError)) throw error;
  job.annotate("error", error.message);
  process.exitCode = 1;
}
