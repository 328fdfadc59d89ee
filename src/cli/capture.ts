import { captureAndReport, SECONDS_PER_PAGE } from "../browser/capture_and_report.ts";
import { parseHeaders } from "../browser/credentials.ts";
import { OnionskinError } from "../errors.ts";
import { describeCaptureRun, summarizeCapture } from "../report/capture_summary.ts";
import { showingProgress } from "../present/progress.ts";
import { type PageSettings, pageSettingsSchema } from "../store/page_schema.ts";
import { openProject } from "../store/project.ts";
import { BROWSER_FLAG, interruptibly, readSteps, SANDBOX_FLAG, STEPS_FLAG, STORAGE_FLAG } from "./browser_flags.ts";
import { EXIT } from "./exit_codes.ts";
import { type Parsed, parseFlags } from "./flags.ts";
import { failingAsJson, ROOT_FLAG } from "./project_flags.ts";
import { checkOutputs } from "./report_output.ts";
import { conclude, OUTCOME_FLAGS } from "./review_outcome.ts";

const COMMAND = {
  usage: "capture [TARGET…] [options]",
  about: "Takes screenshots with an installed browser, and compares them with the baselines. A target is a URL,\n" +
    "a sitemap's URL, an HTML file, a folder of them, or a Storybook. With none, it takes the config's pages.",
  positionals: true,
  flags: {
    ...ROOT_FLAG,
    against: {
      type: "string",
      value: "last|URL|DIR",
      help: "Compare with the last capture or with another build, and not with the baselines",
    },
    crawl: { type: "boolean", help: "Also take the same-origin pages that a page leads to" },
    "max-pages": { type: "string", value: "N", help: "The most pages to take from a target (default: 50 in a crawl)" },
    viewport: {
      type: "string",
      multiple: true,
      value: "WxH",
      help: "The window's size (default: 1280x720; repeatable)",
    },
    "color-scheme": {
      type: "string",
      multiple: true,
      value: "light|dark",
      help: "The preferred colour scheme (default: light; repeatable)",
    },
    "no-freeze": { type: "boolean", help: "Give pages the real date, random numbers and endless animations" },
    selector: { type: "string", value: "CSS", help: "Capture this element alone" },
    "wait-for": { type: "string", value: "CSS", help: "Wait until this element is drawn" },
    ...STEPS_FLAG,
    mask: { type: "string", multiple: true, value: "CSS", help: "Leave this out of the comparison (repeatable)" },
    expand: { type: "string", multiple: true, value: "CSS", help: "Capture this scrolling pane whole (repeatable)" },
    name: { type: "string", value: "NAME", help: "The snapshot's name; for a target of many pages, their folder" },
    ...STORAGE_FLAG,
    header: {
      type: "string",
      multiple: true,
      value: "'NAME: VALUE'",
      help: "Send this to the targets' origins (repeatable)",
    },
    timeout: { type: "string", value: "SECONDS", help: `The wait for one page (default: ${SECONDS_PER_PAGE})` },
    ...BROWSER_FLAG,
    ...SANDBOX_FLAG,
    ...OUTCOME_FLAGS,
  },
} as const;

type CaptureFlags = Parsed<typeof COMMAND.flags>["values"];

const SETTING_FLAGS = {
  viewports: "viewport",
  selector: "selector",
  waitFor: "wait-for",
  steps: "steps",
  mask: "mask",
  expand: "expand",
  colorScheme: "color-scheme",
  freeze: "no-freeze",
  crawl: "crawl",
  maxPages: "max-pages",
  name: "name",
} as const satisfies Record<keyof PageSettings, keyof CaptureFlags>;

function readSettings(values: CaptureFlags): PageSettings {
  const given = Object.fromEntries(Object.entries(SETTING_FLAGS).map(([key, flag]) => [key, values[flag]]));
  const { data, error } = pageSettingsSchema.safeParse({
    ...given,
    steps: readSteps(values.steps),
    freeze: given.freeze && false,
    maxPages: given.maxPages && Number(given.maxPages),
  });
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw new OnionskinError(`Bad --${SETTING_FLAGS[path[0] as keyof PageSettings]}: ${message}.`);
}

const MAX_TIMEOUT = 3600;

function readSeconds({ timeout }: CaptureFlags): number {
  const seconds = Number(timeout ?? SECONDS_PER_PAGE);
  if (seconds > 0 && seconds <= MAX_TIMEOUT) return seconds;
  throw new OnionskinError(`Bad --timeout: give a number of seconds, up to ${MAX_TIMEOUT}.`);
}

export async function run(args: string[]): Promise<number> {
  const parsed = parseFlags(args, COMMAND);
  if (!parsed) return EXIT.ok;
  const { values, positionals: targets } = parsed;
  return await failingAsJson(values.json, async () => {
    checkOutputs(values);
    const project = openProject(values);
    const request = {
      targets,
      against: values.against,
      base: ".",
      settings: readSettings(values),
      seconds: readSeconds(values),
      storageState: values["storage-state"],
      browserPath: values["browser-path"],
      noSandbox: values["no-browser-sandbox"],
      headers: parseHeaders(values.header ?? []),
    };
    const { run, results } = await interruptibly((signal) =>
      showingProgress((onProgress) => captureAndReport(project, { ...request, signal, onProgress }))
    );
    if (values.json || values.markdown) console.error(describeCaptureRun(run));
    const code = await conclude(project, results!, summarizeCapture(run, results!, project, "person"), values);
    return code === EXIT.ok && run.notices.some(({ kind }) => kind === "failed") ? EXIT.failed : code;
  });
}
