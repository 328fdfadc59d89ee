/** The environment variables that only starting a browser reads. The browser gets these and those below, and no others. */
export const BROWSER_VARIABLES = [
  ...["CHROME_PATH", "PATH", "LANG", "TZ", "LD_LIBRARY_PATH", "FONTCONFIG_FILE", "FONTCONFIG_PATH"],
  ...["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"],
  ...["http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"],
  ...["SYSTEMROOT", "LOCALAPPDATA", "PROGRAMFILES"],
  // Read by node:child_process.
  "NODE_V8_COVERAGE",
];

/** Those that say where the temp folder and the home folder are, which every command may read. */
export const FOLDER_VARIABLES = ["TMPDIR", "TMP", "TEMP", "HOME", "USERPROFILE"];
