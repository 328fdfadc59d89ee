import { init } from "../store/init.ts";
import { EXIT } from "./exit_codes.ts";
import { parseFlags } from "./flags.ts";
import { ROOT_FLAG } from "./project_flags.ts";

const COMMAND = {
  usage: "init [options]",
  about: "Sets a project up for visual review. It overwrites nothing.",
  flags: ROOT_FLAG,
} as const;

const NEXT_STEPS = `
Next:
1. In playwright.config.ts: reporter: [["list"], ["@onionskin/onionskin/playwright"]]
   Each toHaveScreenshot that fails is then in the report.
2. For baselines of onionskin's own, in a test:
   import { snapshot } from "@onionskin/onionskin/playwright"; then await snapshot(page, "home");
3. Run the tests, look at the report, run \`onionskin approve --all\`, and commit the baselines.`;

export function run(args: string[]): Promise<number> {
  const values = parseFlags(args, COMMAND)?.values;
  if (values) {
    const written = init(values).map((path) => `Wrote ${path}`);
    console.log(`${written.join("\n") || "The project is set up already."}\n${NEXT_STEPS}`);
  }
  return Promise.resolve(EXIT.ok);
}
