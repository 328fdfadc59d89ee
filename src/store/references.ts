/**
 * What `capture` compares with in place of the baselines. `last/` in the state folder has the latest capture of each
 * page in each variant, and `reference/` the other side of the latest run. Neither is ever committed.
 */
import { join } from "node:path";
import { attempt } from "../errors.ts";
import { remove } from "./files.ts";
import { withLock } from "./lock.ts";
import { listNames, snapshotFolder } from "./names.ts";
import type { Project } from "./project.ts";
import { readFiles, writeFiles } from "./snapshot_files.ts";

export function referenceDir({ stateDir }: Project): string {
  return join(stateDir, "reference");
}

/** The project as a report saw it: one that was made `against` a reference has that for its baselines. */
export function asCompared(project: Project, { against }: { against?: string }): Project {
  return against === undefined ? project : { ...project, baselinesDir: referenceDir(project) };
}

function copy(name: string, from: string, to: string): void {
  writeFiles(snapshotFolder(to, name), attempt(() => readFiles(snapshotFolder(from, name))) ?? {});
}

export interface Rotation {
  /** For each capture that the run has just stored: a key of what shapes it and is not in its name. */
  variants: Map<string, string>;
  /** The captures that are about to be dropped, since their target no longer has them. */
  gone: string[];
  /** The folder with the captures of another build. Without one, the reference is what the run replaces. */
  otherBuild?: string;
  /** Whether this goes on with a run that has left part of its reference already. */
  isResumed: boolean;
}

/** Sets the run's reference aside, and remembers its captures for the next. */
export function rotateReferences(project: Project, { variants, gone, otherBuild, isResumed }: Rotation): Promise<void> {
  const { capturesDir, stateDir } = project, reference = referenceDir(project);
  return withLock(project, (renew) => {
    if (!isResumed) remove(reference);
    for (const name of otherBuild ? listNames(otherBuild) : gone) {
      renew();
      copy(name, otherBuild ?? capturesDir, reference);
    }
    for (const [name, variant] of variants) {
      renew();
      const last = join(stateDir, "last", variant);
      if (!otherBuild) copy(name, last, reference);
      copy(name, capturesDir, last);
    }
  });
}
