import { ARCHIVE_FILE, artifactName } from "./archive.ts";
import type { Job } from "./job.ts";

/** How to approve what a run captured where the action cannot push. Nothing in it comes from the pull request. */
export function localCommands(job: Job, pullNumber: number, runId: number | "RUN_ID"): string {
  const root = job.input("root"), repository = job.variable("GITHUB_REPOSITORY");
  return [
    "```sh",
    `gh pr checkout ${pullNumber} --repo ${repository}`,
    ...["", "."].includes(root) ? [] : [`cd '${root.replaceAll("'", "'\\''")}'`],
    "run=$(mktemp -d)",
    `gh run download ${runId} --repo ${repository} --name ${artifactName(job.name)} --dir "$run"`,
    `unzip -q "$run/${ARCHIVE_FILE}" -d "$run"`,
    'npx --no onionskin report --captures "$run/captures" --open || [ $? = 1 ] # 1 says that something changed',
    "npx --no onionskin approve --all",
    "```",
    "",
    "Then commit the baselines, and push.",
  ].join("\n");
}
