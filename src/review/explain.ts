/** The evidence for one name in a report. */
import { explainMissing, explainResult, type Explanation } from "../present/explanation.ts";
import type { Results } from "../results/review.ts";
import type { Project } from "../store/project.ts";
import { resultNamed } from "./results_file.ts";

export function explain(project: Project, results: Results, name: string): Explanation {
  if (results.missingBaselines.includes(name)) return explainMissing(project, name, results.snapshots);
  return explainResult(resultNamed(results, name));
}
